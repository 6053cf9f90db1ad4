#pragma once

#include <optional>

#include "frontend/report/report.h"
#include "frontend/request.h"
#include "frontend/support/files.h"

namespace warpsim::session {

/// The files of --report and --sarif. Make it before the run, which refuses a path that cannot be written.
class ReportFiles {
 public:
  explicit ReportFiles(const ReportOptions& options);

  /// Writes them aside.
  void write(const report::Report& report);
  /// Puts them in place.
  void commit();

 private:
  std::optional<support::OutputFile> json_, sarif_;
};

}  // namespace warpsim::session
