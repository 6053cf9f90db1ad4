#pragma once

#include "frontend/session/program/collector.h"

namespace warpsim::session {

/// `--explore` for a whole program: runs it on that many schedules, and adds to `report` what any run finds and what
/// differs in standard output or exit status. The first run has the user's own seed. Only its output is shown and
/// only it is counted in the statistics, and its result is returned.
ProgramResult explore_program(const support::Command& command, std::uint64_t schedules, RuntimeSettings settings,
                              const ReportOptions& reporting, report::Report& report);

}  // namespace warpsim::session
