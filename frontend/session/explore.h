#pragma once

#include "frontend/lang/prepared_launch.h"
#include "frontend/report/report.h"

namespace warpsim::session {

/// `--explore`: runs the launch at each warp size, under both models and on several schedules, and adds to `report`
/// what any run finds and each output that differs. The first run, with the user's own options, is that of `first`;
/// only it is counted in the statistics, and its result is returned.
sim::LaunchResult explore(const Request& request, const lang::LaunchFactory& prepare, lang::PreparedLaunch& first,
                          report::Report& report);

}  // namespace warpsim::session
