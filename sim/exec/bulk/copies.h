#pragma once

#include "sim/exec/bulk/copy_plan.h"
#include "sim/exec/effects.h"

// Bulk and tensor copies and reductions. Each is made at once, and the race checker keeps it pending until a wait.
// It is two steps with the same sources, so that a finding can cite either side.
namespace warpsim::sim::bulk {

/// Only tells the monitors.
effects::Effect read_source;
/// Moves the data. Its result is the bytes that an mbarrier is to count.
effects::Effect write_target;

}  // namespace warpsim::sim::bulk
