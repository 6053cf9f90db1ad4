#pragma once

#include <atomic>
#include <mutex>
#include <vector>

#include "sim/block/cluster_grid.h"
#include "sim/block/device_runtime.h"
#include "sim/ir/loaded_module.h"
#include "sim/ir/program.h"

namespace warpsim::sim {

/// What the blocks of one launch share.
struct LaunchContext {
  const Program& program;
  const Launch& launch;
  const Options& options;
  const Hardware& gpu;
  GlobalMemory& memory;
  const ClusterGrid clusters{launch};
  std::uint64_t resident_clusters = 1;
  unsigned workers = 1;
  std::vector<std::byte> parameters;
  Address grid_workspace = 0;
  PageWarming warming;

  Model model = options.model;
  bool is_trial = false;  ///< What runs now is a what-if that nobody may see.
  std::mutex print_mutex;
  DeviceRuntime device_runtime;
  /// Clusters from this position in the order of starting must stop: an earlier one has ended the launch.
  alignas(64) std::atomic<std::uint64_t> stop_position = ~std::uint64_t{0};

  bool is_interrupted() const {
    return options.progress != nullptr && options.progress->interrupt.load(std::memory_order_relaxed);
  }
};

}  // namespace warpsim::sim
