#pragma once

#include <vector>

#include "frontend/cli/run_options.h"
#include "frontend/support/temporary_folder.h"
#include "frontend/support/files.h"

namespace warpsim::session {

void add_drawing_option(CommandLine& line, std::vector<viewer::Picture>& pictures);

/// The pictures of `--draw`, made from a trace of their own.
class Drawing {
 public:
  Drawing(const RunOptions& options, lang::PreparedLaunch& prepared);

  sim::Observer& observer() { return observer_; }
  /// However the launch ended.
  void print(const sim::LaunchResult& result);

 private:
  std::vector<viewer::Picture> pictures_;
  support::TemporaryFolder folder_;
  support::OutputFile trace_;
  trace::Filter filter_;
  trace::Recorder recorder_;
  sim::Observer& observer_;
};

}  // namespace warpsim::session
