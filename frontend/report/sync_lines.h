#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <tuple>

#include "isa/module.h"

namespace warpsim::report {

/// Where in its source a function synchronises. The help for each race asks, and there may be thousands.
class SyncLines {
 public:
  enum class Kind : std::uint8_t { barrier, warp_barrier, fence };

  SyncLines(const isa::Module& module, std::uint32_t function);

  /// The first line of `file` after `first` and before `last` that has this kind of instruction.
  std::optional<std::uint32_t> between(Kind kind, const std::string& file, std::uint32_t first,
                                       std::uint32_t last) const;
  bool has_compare_and_swap() const { return has_compare_and_swap_; }

 private:
  std::set<std::tuple<Kind, std::string, std::uint32_t>> lines_;
  bool has_compare_and_swap_ = false;
};

}  // namespace warpsim::report
