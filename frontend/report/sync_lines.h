#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "isa/source_line.h"

namespace warpsim::report {

class Handovers;

/// Where in its source a kernel synchronises, and where it cannot. The help for each race asks, and there may be
/// thousands.
class SyncLines {
 public:
  enum class Kind : std::uint8_t { barrier, warp_barrier, fence };

  SyncLines(const isa::Module& module, std::uint32_t kernel);

  /// The first line of `file` after `first` and before `last` that has this kind of instruction.
  std::optional<std::uint32_t> between(Kind kind, const std::string& file, std::uint32_t first,
                                       std::uint32_t last) const;
  /// The outermost branch of its function around an instruction that only some threads may take.
  std::optional<isa::CodePoint> divergent_branch_around(isa::CodePoint code) const;
  isa::SourceLine line_of(isa::CodePoint code) const { return isa::source_line(module_, code, kernel_); }
  const Handovers& handovers() const { return *handovers_; }

 private:
  const isa::Module& module_;
  std::uint32_t kernel_;
  std::set<std::tuple<Kind, std::string, std::uint32_t>> lines_;
  std::shared_ptr<const Handovers> handovers_;
  /// By function, then by instruction.
  mutable std::map<std::uint32_t, std::vector<std::optional<std::uint32_t>>> branches_;
};

}  // namespace warpsim::report
