#pragma once

#include "frontend/trace/event.h"
#include "sim/stats.h"

namespace warpsim::trace {

/// What one step adds to the statistics. `sim/profile` is not used, so that each can be checked against the other.
sim::FlowCounts flow_of(const Event& step, const Program& program);
sim::MemoryCounts memory_of(const Event& step, unsigned warp_size);

/// Adds any event to a launch's totals.
void count_event(const Event& event, const Launch& launch, sim::Stats& stats);

}  // namespace warpsim::trace
