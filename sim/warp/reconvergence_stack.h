#pragma once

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

/// An entry of the stack: some lanes, where they go on, and where their path ends.
struct Path {
  LaneMask mask = 0;
  Pc pc = 0;
  Pc rejoin = no_pc;  ///< None if the lanes go on until they return or exit.
  Frame frame;

  bool operator==(const Path&) const = default;
};

/// Lanes that go to one place.
struct Side {
  LaneMask lanes = 0;
  Pc pc = 0;
};

/// How a warp with one program counter runs lanes that want different ones: the stack of Fung et al., "Dynamic Warp
/// Formation and Scheduling for Efficient GPU Control Flow" (MICRO 2007). docs/reconvergence.md follows a branch
/// through it.
///
/// The top path runs, and its mask is the warp's active mask. A branch that parts the lanes leaves them an entry at the
/// place where they will meet again, and pushes a path for each side. A path that reaches that place is popped.
///
/// Two things always hold. A lane stands at the topmost entry that has it. And the top path has not reached its end.
class ReconvergenceStack {
 public:
  /// One path, with all the lanes at the kernel's entry.
  void reset(LaneMask lanes, Pc entry);

  /// From the bottom up. Empty once every lane has exited.
  const std::vector<Path>& paths() const { return paths_; }
  const Path& top() const { return paths_.back(); }
  /// Since this object was made.
  std::uint32_t greatest_depth() const { return greatest_depth_; }

  /// The running lanes all go to `pc`.
  void advance(Pc pc) {
    paths_.back().pc = pc;
    reconverge();
  }

  /// The running lanes part, and the first side runs first. They meet again at `rejoin`, which is normally the branch's
  /// immediate post-dominator. Without one, they meet where their path would have ended anyway.
  void diverge(std::span<const Side> sides, Pc rejoin);

  /// Some of the running lanes enter the functions of `targets`, and come back to `landing`. The rest wait at `next`.
  void call(std::span<const Side> targets, Frame frame, Pc landing, Pc next);
  /// Some of the running lanes leave their function, or the kernel. The rest go on at `next`.
  void return_from_call(LaneMask lanes, Pc next) { remove(lanes, top().frame.depth, next); }
  void exit(LaneMask lanes, Pc next) { remove(lanes, 0, next); }

 protected:
  void push(const Path& path);
  /// Pops the paths that have reached their end. Their lanes wait in an entry further down.
  void reconverge() {
    while (!paths_.empty() && top().pc == top().rejoin) paths_.pop_back();
  }

  std::vector<Path> paths_;
  std::uint32_t greatest_depth_ = 1;

 private:
  /// Takes the lanes out of every entry of that depth of calls, or a greater one.
  void remove(LaneMask lanes, std::uint32_t from_depth, Pc next);
};

}  // namespace warpsim::sim
