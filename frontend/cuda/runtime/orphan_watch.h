#pragma once

#include <atomic>

#include "frontend/cuda/channel.h"

namespace warpsim::cuda {

/// Ends this process if warpsim goes away during a launch: nobody would hear its result, and it may never end.
/// Between launches the next message finds that out. It must live as long as the process.
class OrphanWatch {
 public:
  explicit OrphanWatch(const Channel& channel);

  std::atomic<bool> is_launching = false;
};

}  // namespace warpsim::cuda
