#pragma once

#include <string>
#include <vector>

#include "frontend/trace/program.h"
#include "sim/observer.h"

namespace warpsim::trace {

/// A block's asynchronous work and mbarriers at one moment, by name.
struct Pipeline {
  struct Work {
    Pc pc = 0;
    std::uint32_t warp = 0;
    std::string tile;  ///< `stages+4096`
    std::uint32_t bytes = 0;
    std::string barrier;  ///< Empty if it ends with its group.

    bool operator==(const Work&) const = default;
  };
  struct Barrier {
    std::string name;
    std::uint64_t phase = 0;
    std::uint32_t arrivals = 0;  ///< That the phase lacks, as it does `bytes`.
    std::int64_t bytes = 0;

    bool operator==(const Barrier&) const = default;
  };

  static Pipeline of(const sim::BlockView& block, const ProgramIndex& index);

  /// A line for each item of work and each barrier.
  std::vector<std::string> describe(const Program& program) const;
  std::string json() const;
  bool operator==(const Pipeline&) const = default;

  std::vector<Work> work;
  std::vector<Barrier> barriers;
};

}  // namespace warpsim::trace
