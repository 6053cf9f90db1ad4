#pragma once

#include <optional>

#include "frontend/session/channel/settings.h"
#include "frontend/session/outputs/recording.h"
#include "frontend/session/outputs/report_files.h"

namespace warpsim::session {

/// One run of a whole CUDA program, or the several of `--explore`, with its report, trace and summary.
class ProgramRun {
 public:
  /// Refuses output files that cannot be written, so make it before anything slow.
  explicit ProgramRun(const Request& request);

  /// Returns the exit status.
  int run(const Words& command);

 private:
  const ReportOptions& reporting_;
  std::uint64_t schedules_;  // Of `--explore`.
  ReportFiles report_files_;
  std::optional<RecordingFiles> recording_;
  RuntimeSettings settings_;
};

}  // namespace warpsim::session
