#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "frontend/report/report.h"
#include "frontend/session/channel/settings.h"
#include "frontend/session/program/trace_spool.h"
#include "frontend/support/process.h"

namespace warpsim::session {

struct ProgramResult {
  int wait_status = 0;      ///< As waitpid gives it.
  int failure = 0;          ///< As support::Failure::status, if the runtime has had to end some process.
  bool picked = false;      ///< Some launch was among those to check.
  std::string line_counts;  ///< The tables of --stats.
};

/// Runs a program with our runtime library in place of NVIDIA's, in it and in all the processes that it starts.
/// Their launches go into `report`, and each process shows its own findings as they are made.
/// `trace` gets one process's whole trace after another. Throws isa::InputError.
ProgramResult run_program(const support::Command& command, const RuntimeSettings& settings,
                          const ReportOptions& reporting, report::Report& report, const TraceSink& trace);

}  // namespace warpsim::session
