#include "sim/run/worker_plan.h"

#include "sim/memory/tallies.h"

namespace warpsim::sim {
namespace {

/// Of the grid; past any allocation's size it is cut, so that it cannot overflow.
std::uint64_t thread_total(const Launch& launch) {
  return std::min(launch.grid.volume(), address::largest_allocation) * launch.block.volume();
}

/// A buffer that has no more bytes than the grid could write at a few stores a thread will probably be filled.
void plan_warming(LaunchContext& context, const Footprint& footprint, RaceDetection* races) {
  constexpr std::uint64_t bytes_per_thread = 16, fewest_threads = 1 << 16;
  const std::uint64_t threads = thread_total(context.launch);
  if (threads < fewest_threads) return;
  for (Allocation* allocation : footprint.written_allocations()) {
    const std::uint64_t size = allocation->region.size;
    if (size > threads * bytes_per_thread || allocation->freed) continue;
    if (races != nullptr)
      context.warming.add(reinterpret_cast<std::byte*>(&races->shadow_of(*allocation).line(0)),
                          size / Line::bytes * sizeof(Line));
    if (allocation->definedness.complete()) continue;
    context.warming.add(allocation->region.bytes, size);
    if (context.options.checks.init) context.warming.add(allocation->definedness.bits(), size);
  }
}

void plan_tallies(LaunchContext& context, const Footprint& footprint) {
  // A small launch would spend more on adding up the sums than it saves.
  const std::uint64_t largest = std::min(Tallies::largest, thread_total(context.launch));
  context.tallied = footprint.tallied_allocations();
  std::erase_if(context.tallied, [&](const Allocation* allocation) {
    return allocation->owner == Allocation::Owner::mapped || allocation->region.size > largest;
  });
}

}  // namespace

void plan_for_workers(LaunchContext& context, RaceDetection* races) {
  std::optional<Footprint> own;
  const Footprint& footprint = races != nullptr ? races->footprint : own.emplace(context);
  plan_warming(context, footprint, races);
  plan_tallies(context, footprint);
}

}  // namespace warpsim::sim
