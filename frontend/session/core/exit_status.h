#pragma once

#include "frontend/report/report.h"

namespace warpsim::session {

/// What decides the exit status, beside the findings.
struct Ending {
  bool strict = false;  ///< Warnings fail too.
  int failure = 0;      ///< The status of a refusal, or of a bug of ours, that has been shown.
  /// A finding stopped the launch. Suppressing that finding does not make the results whole.
  bool stopped_early = false;
  bool user_has_quit = false;  ///< The debugger was left before the end, which is no failure.
  int own_status = 0;          ///< That of the program, or of the signal that interrupted the launch.
};

int exit_status(const report::Report& report, const Ending& ending);

}  // namespace warpsim::session
