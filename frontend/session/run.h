#pragma once

#include <memory>

#include "frontend/lang/prepared_launch.h"
#include "frontend/report/report.h"

namespace warpsim::session {

/// Does all that `warpsim run` or `warpsim debug` does with a request, and gives the exit status.
int run(const Request& request);

/// The same for `warpsim exec`.
int exec(const Request& request, const Words& command);

struct KernelRun {
  int status = 0;
  std::shared_ptr<lang::PreparedLaunch> prepared;  ///< With its buffers as the launch has left them.
  sim::LaunchResult result;
  report::Report report;
};

/// As run, for a request that is not for a whole program.
KernelRun run_kernel(const Request& request);

}  // namespace warpsim::session
