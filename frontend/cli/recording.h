#pragma once

#include <string>
#include <vector>

#include "frontend/cli/prepared_launch.h"

namespace warpsim::cli {

struct RecordingOptions {
  std::string trace_file, html_file;

  bool wanted() const { return !trace_file.empty() || !html_file.empty(); }
};

void add_recording_options(CommandLine& line, RecordingOptions& options);

/// The trace and page of one launch. `run` makes one, just before the launch, only if it is wanted.
/// Destroyed without finish(), it leaves existing files untouched.
class Recording {
 public:
  Recording(const RecordingOptions& options, PreparedLaunch& prepared, const sim::Options& machine);

  std::vector<sim::Observer*> observers();
  /// However the launch ended. Puts the files in place.
  void finish(const sim::LaunchResult& result);
};

}  // namespace warpsim::cli
