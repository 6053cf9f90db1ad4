#pragma once

#include "sim/block/checker.h"

namespace warpsim::sim {

using Checkers = std::vector<std::unique_ptr<Checker>>;

/// Those of checks.def that the options ask for.
Checkers make_checkers(const LaunchContext& context);

/// Fills LaunchContext::warming with the buffers that the launch will probably fill, and the checkers' memory of them.
void plan_warming(LaunchContext& context, const Checkers& checkers);

}  // namespace warpsim::sim
