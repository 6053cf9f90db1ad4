#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "isa/module.h"

namespace warpsim::sim {

struct FlowCounts {
  std::uint64_t warp_instructions = 0, lane_instructions = 0, branches = 0, divergent_branches = 0;
  FlowCounts& operator+=(const FlowCounts& other);
};

struct MemoryCounts {
  std::uint64_t global_load_requests = 0, global_load_sectors = 0;
  std::uint64_t global_store_requests = 0, global_store_sectors = 0;
  std::uint64_t shared_load_requests = 0, shared_load_wavefronts = 0;
  std::uint64_t shared_store_requests = 0, shared_store_wavefronts = 0;
  std::uint64_t bank_conflicts = 0;  ///< Wavefronts beyond one per group of lanes.
  MemoryCounts& operator+=(const MemoryCounts& other);
};

struct InstructionCounts {
  isa::CodePoint code;
  FlowCounts flow;
  MemoryCounts memory;
};

struct Stats {
  double seconds = 0;
  FlowCounts flow;
  std::uint32_t max_stack_depth = 0;
  std::optional<MemoryCounts> memory;           ///< With Options::profile.
  std::vector<InstructionCounts> instructions;  ///< With Options::profile: those that were issued, in order.
};

}  // namespace warpsim::sim
