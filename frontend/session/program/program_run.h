#pragma once

#include <optional>

#include "frontend/session/report_files.h"
#include "frontend/cli/run_options.h"
#include "frontend/session/channel/settings.h"

namespace warpsim::session {

/// One run of a whole CUDA program, with its report, trace and summary.
class ProgramRun {
 public:
  /// Refuses output files that cannot be written, so make it before anything slow.
  explicit ProgramRun(const RunOptions& options, const debugger::Settings* debugging = nullptr);

  /// Returns the exit status.
  int run(const Words& command);

 private:
  const ReportOptions& reporting_;
  ReportFiles report_files_;
  std::optional<RecordingFiles> recording_;
  RuntimeSettings settings_;
};

}  // namespace warpsim::session
