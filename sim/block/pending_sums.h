#pragma once

#include <vector>

#include "sim/block/monitor.h"

namespace warpsim::sim {

/// What one worker's blocks have added to the words of a small buffer, such as the bins of a histogram, and not yet put
/// in memory. Otherwise the workers would take its few cache lines from each other at every lane, and two be slower
/// than one.
///
/// Only an addition whose result nobody reads may wait here, and a GPU may delay that too. It is in memory before the
/// worker does anything that could show the delay: another access to the buffer, any other volatile or atomic access to
/// global memory, or turning to other work.
class PendingSums {
 public:
  static bool may_hold(const Access& access);

  /// Bytes that stand for the region's, to add to in place of them.
  std::byte* of(const Region& region);

  void before(const Access& access) {
    if (region_ != nullptr) [[unlikely]]
      settle_for(access);
  }
  void settle();

 private:
  void settle_for(const Access& access);

  const Region* region_ = nullptr;
  std::vector<std::uint32_t> sums_;
};

}  // namespace warpsim::sim
