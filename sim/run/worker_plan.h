#pragma once

#include "sim/check/race/race_checker.h"

namespace warpsim::sim {

/// Sets up what keeps several workers out of each other's way: the pages to warm, and the allocations to tally.
/// `races` is null if they are not checked.
void plan_for_workers(LaunchContext& context, RaceDetection* races);

}  // namespace warpsim::sim
