#pragma once

#include <cstdint>
#include <variant>

#include "sim/launch.h"

namespace warpsim::sim {

/// Work that a thread has queued through CUDA's device runtime. Nothing promises that it starts before the thread's
/// grid has ended, so the simulator only notes it, and leaves it to whoever launched that grid.
struct DeviceRequest {
  struct Copy {
    Address to, from;
    std::uint64_t bytes;
  };
  struct Fill {
    Address to;
    std::uint64_t value, bytes;
  };
  /// For a conditional node of a graph.
  struct SetCondition {
    std::uint64_t handle;
    std::uint32_t value;
  };

  std::variant<Launch, Copy, Fill, SetCondition> work;
  std::uint64_t block = 0;  ///< Its linear index.
  bool is_tail = false;     ///< It follows all other work of the grid, and all that which that work queues.
};

}  // namespace warpsim::sim
