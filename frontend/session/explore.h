#pragma once

#include "frontend/cli/run_options.h"

namespace warpsim::session {

/// `--explore`: runs the launch at each warp size, under both models and on `schedules` schedules, and adds to `report`
/// what any run finds and each output that differs. The first run, with the user's own options, is that of `first`;
/// only it is counted in the statistics, and its result is returned.
sim::LaunchResult explore(const lang::LaunchFactory& prepare, lang::PreparedLaunch& first, const SimulationOptions& options,
                          std::uint64_t schedules, report::Report& report);

}  // namespace warpsim::session
