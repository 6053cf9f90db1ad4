#pragma once

#include <string>

#include "frontend/cli/prepared_launch.h"

namespace warpsim::cli {

/// Runs a launch for a person: with a progress bar, and with Ctrl-C stopping it and saying where each warp is.
/// The kernel's printf goes to standard output unless `machine.print` is set.
sim::LaunchResult run_launch(PreparedLaunch& prepared, sim::Options machine, const std::string& remark = {});

void show(const report::Diagnostic& diagnostic);

}  // namespace warpsim::cli
