#pragma once

#include <string>

#include "frontend/lang/prepared_launch.h"

namespace warpsim::session {

/// Runs a launch for a person: with a progress bar, and with Ctrl-C stopping it and saying where each warp is.
/// The kernel's printf goes to standard output unless `machine.print` is set.
sim::LaunchResult run_launch(lang::PreparedLaunch& prepared, sim::Options machine, const std::string& remark = {});

void show(const report::Diagnostic& diagnostic);

}  // namespace warpsim::session
