#pragma once

#include <atomic>

#include "frontend/session/channel/channel.h"
#include "sim/launch.h"

namespace warpsim::host {

/// A thread that looks after launches which may never end. It ends the process if warpsim goes away during one, and
/// tells the user of one that keeps waiting for the host. It must live as long as the process.
class LaunchWatch {
 public:
  explicit LaunchWatch(const session::Channel& channel);

  /// Gives the launch's Options::progress.
  sim::Progress& begin_launch();
  void end_launch();

 private:
  void watch(int channel);

  sim::Progress progress_;
  std::atomic<bool> is_launching_ = false;
};

}  // namespace warpsim::host
