#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "sim/ir/program.h"

namespace warpsim::sim {

/// One activation of a function.
struct Frame {
  Pc call = no_pc;              ///< The segment that made it.
  std::uint32_t user_call = 0;  ///< The chain of calls that leads here: into Program::user_calls.
  std::uint32_t depth = 0;
  std::uint32_t stack_bytes = 0;  ///< Taken by it and its callers, if Options::stack_bytes sets a limit.
  bool operator==(const Frame&) const = default;
};

/// An entry of the reconvergence stack. A lane stands at the topmost entry that holds it.
struct Path {
  LaneMask mask = 0;
  Pc pc = 0;
  Pc rejoin = no_pc;
  Frame frame;
  bool operator==(const Path&) const = default;
};

/// Lanes at a barrier or a `*.sync` instruction. Their path already points past it.
struct Wait {
  LaneMask lanes = 0;
  Pc segment = 0;
  Frame frame;
  bool operator==(const Wait&) const = default;
};

/// Lanes that go to one place.
struct Side {
  LaneMask lanes = 0;
  Pc pc = 0;
};

/// The control state of a warp under either model: they differ only in whether yield is ever called.
class Warp {
 public:
  void reset(LaneMask lanes, Pc entry);

  LaneMask live() const { return live_; }
  const std::vector<Path>& stack() const { return stack_; }
  const std::vector<Wait>& waits() const { return waits_; }
  const Path& top() const { return stack_.back(); }
  bool can_run() const { return live_ != 0 && (top().mask & blocked_) == 0; }
  /// Whether lanes other than the running ones could run.
  bool has_other_paths() const { return can_run() && (live_ & ~blocked_ & ~top().mask) != 0; }
  LaneMask blocked() const { return blocked_; }
  /// Of the stack, since this object was made.
  std::uint32_t greatest_depth() const { return greatest_depth_; }

  /// The running path arrives at `pc`.
  void advance(Pc pc) {
    stack_.back().pc = pc;
    if (pc == top().rejoin || blocked_ != 0 || is_fragmented_) settle();
  }
  /// The running path parts; the first side runs first. Without `rejoin` they meet where the path itself would end.
  void diverge(std::span<const Side> sides, Pc rejoin);
  /// Some lanes have skipped to `rejoin` and the rest have followed, without the stack.
  void note_divergence(Pc rejoin) { note_depth(stack_.size() + (rejoin != top().rejoin ? 1 : 0)); }
  /// `callers` enter the functions of `targets` and come back to `landing`. The other lanes wait at `next`.
  void call(std::span<const Side> targets, Frame frame, Pc landing, Pc next);
  /// Lanes of the running path leave the function, or the kernel. The others go on at `next`.
  void return_from_call(LaneMask lanes, Pc next);
  void exit(LaneMask lanes, Pc next);

  /// Neither changes the running path: advance or settle must follow.
  void block(LaneMask lanes, Pc segment);
  void unblock(LaneMask lanes);
  /// Pops the paths that are done, and brings one that can run to the top.
  void settle();
  /// Lets the lanes that have waited longest run, even those parked at a reconvergence point.
  void yield();

 private:
  void note_depth(std::size_t depth) { greatest_depth_ = std::max<std::uint32_t>(greatest_depth_, depth); }
  void lift(std::size_t index, LaneMask lanes);
  void merge_with_top();
  bool try_merge(std::size_t index);
  void remove_lanes(LaneMask lanes, std::uint32_t from_depth, Pc next);

  std::vector<Path> stack_;
  LaneMask live_ = 0, blocked_ = 0;
  bool is_fragmented_ = false;  // Lanes have left a path before their turn, so that no entry would join them again.
  std::uint32_t greatest_depth_ = 1;
  std::vector<Wait> waits_;
};

}  // namespace warpsim::sim
