#pragma once

#include <map>
#include <tuple>

#include "sim/block/block.h"
#include "sim/touch.h"

namespace warpsim::sim {

/// Gathers the bytes that a launch reads and writes, for whoever checks it against the work of other streams.
class TouchRecorder {
 public:
  explicit TouchRecorder(const Program& program);

  /// Workers may call it at the same time.
  std::unique_ptr<Monitor> make_monitor(const Block& block);
  /// Once the monitors have heard of the launch's end.
  std::vector<Touch> take();

  /// The allocation, the line of source, and the use.
  using Key = std::tuple<Address, std::uint64_t, Use>;

 private:
  bool has_fence_ = false;
  std::map<Key, Touch> touches_;
};

}  // namespace warpsim::sim
