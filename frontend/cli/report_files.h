#pragma once

#include <optional>

#include "frontend/cli/options.h"
#include "frontend/report/files.h"

namespace warpsim::cli {

/// The files of --report and --sarif. Make it before the run, which refuses a path that cannot be written.
class ReportFiles {
 public:
  explicit ReportFiles(const ReportOptions& options);

  /// Writes them aside.
  void write(const report::Report& report);
  /// Puts them in place.
  void commit();

 private:
  std::optional<report::OutputFile> json_, sarif_;
};

}  // namespace warpsim::cli
