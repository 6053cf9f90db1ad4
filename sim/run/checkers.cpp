#include "sim/run/checkers.h"

#include "sim/check/race/footprint.h"
#include "sim/limits.h"

namespace warpsim::sim {

Checkers make_checkers(const LaunchContext& context) {
  Checkers checkers;
#define WARPSIM_CHECKER(name, is_default) \
  if (context.options.checks.name) checkers.push_back(make_##name##_checker(context));
#include "sim/checks.def"
  return checkers;
}

void plan_warming(LaunchContext& context, const Checkers& checkers) {
  constexpr std::uint64_t bytes_per_thread = 16, fewest_threads = 1 << 16;
  // Cut to the size of the largest allocation, so that it cannot overflow.
  const std::uint64_t threads =
      std::min(context.launch.grid.volume(), limits::allocation_bytes) * context.launch.block.volume();
  if (threads < fewest_threads) return;
  for (Allocation* allocation : Footprint(context).written_allocations()) {
    if (allocation->region.size > threads * bytes_per_thread || allocation->freed) continue;
    if (!allocation->definedness.complete()) context.warming.add(allocation->region.bytes, allocation->region.size);
    for (const auto& checker : checkers) checker->warm(*allocation, context.warming);
  }
}

}  // namespace warpsim::sim
