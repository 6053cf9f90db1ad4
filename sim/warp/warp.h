#pragma once

#include <span>
#include <vector>
#include "sim/warp/reconvergence_stack.h"

namespace warpsim::sim {

/// Lanes at a barrier or a `*.sync` instruction. Their path already points past it.
struct Wait {
  LaneMask lanes = 0;
  Pc segment = 0;
  Frame frame;

  bool operator==(const Wait&) const = default;
};

/// The reconvergence stack, with what Volta's independent thread scheduling adds to it. Lanes may block, and then
/// others of the warp are lifted to the top and run out of turn. Lanes that were parted so are merged when they meet
/// again.
///
/// While no lane is blocked and none has been lifted, it is the plain stack. The two models differ only in whether
/// `yield` is ever called.
class Warp : private ReconvergenceStack {
 public:
  void reset(LaneMask lanes, Pc entry);

  using ReconvergenceStack::call;
  using ReconvergenceStack::greatest_depth;
  using ReconvergenceStack::paths;
  using ReconvergenceStack::top;

  LaneMask live() const { return live_; }
  LaneMask blocked() const { return blocked_; }
  const std::vector<Wait>& waits() const { return waits_; }
  bool can_run() const { return live_ != 0 && (top().mask & blocked_) == 0; }
  /// Whether lanes other than the running ones could run.
  bool has_other_paths() const { return can_run() && (live_ & ~blocked_ & ~top().mask) != 0; }

  // As the stack's, and then a path that can run is brought to the top.
  void advance(Pc pc) {
    ReconvergenceStack::advance(pc);
    if (!is_plain()) settle();
  }
  void diverge(std::span<const Side> sides, Pc rejoin);
  void return_from_call(LaneMask lanes, Pc next);
  void exit(LaneMask lanes, Pc next);

  /// Neither changes the running path: advance or settle must follow.
  void block(LaneMask lanes, Pc segment);
  void unblock(LaneMask lanes);
  /// Pops the paths that are done, and brings one that can run to the top.
  void settle();
  /// Lets the lanes that have waited longest run, even those parked at a reconvergence point.
  void yield();

  /// Counts the depth that `diverge` would have reached, for a short `if` that has run without it.
  void count_skipped_push(Pc rejoin) {
    greatest_depth_ = std::max<std::uint32_t>(greatest_depth_, paths_.size() + (rejoin != top().rejoin ? 1 : 0));
  }

 private:
  bool is_plain() const { return blocked_ == 0 && !is_fragmented_; }
  void lift(std::size_t index, LaneMask lanes);
  void merge_with_top();
  bool try_merge(std::size_t index);

  LaneMask live_ = 0, blocked_ = 0;
  bool is_fragmented_ = false;  // Lanes have left a path before their turn, so that no entry would join them again.
  std::vector<Wait> waits_;
};

}  // namespace warpsim::sim
