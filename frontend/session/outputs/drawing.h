#pragma once

#include <vector>

#include "frontend/request.h"
#include "frontend/support/files.h"
#include "frontend/support/temporary_folder.h"
#include "frontend/trace/recorder.h"
#include "frontend/viewer/pictures.h"

namespace warpsim::session {

/// The pictures of `--draw`, made from a trace of their own.
class Drawing {
 public:
  explicit Drawing(const Request& request);

  trace::Recorder& recorder() { return recorder_; }
  /// However the launch ended.
  void print();

 private:
  std::vector<viewer::Picture> pictures_;
  support::TemporaryFolder folder_;
  support::OutputFile trace_;
  trace::Filter filter_;
  trace::Recorder recorder_;
};

}  // namespace warpsim::session
