#include "sim/warp/reconvergence_stack.h"

#include <algorithm>

namespace warpsim::sim {

void ReconvergenceStack::reset(LaneMask lanes, Pc entry) {
  paths_.clear();
  paths_.push_back({.mask = lanes, .pc = entry});
}

void ReconvergenceStack::push(const Path& path) {
  paths_.push_back(path);
  greatest_depth_ = std::max<std::uint32_t>(greatest_depth_, paths_.size());
}

void ReconvergenceStack::diverge(std::span<const Side> sides, Pc rejoin) {
  const Path parent = top();
  if (rejoin == no_pc) rejoin = parent.rejoin;

  // The parent becomes the entry in which the lanes wait for each other. If it would end there itself, an entry further
  // down waits for them already, and the parent goes. That keeps a loop from growing the stack at each lap.
  if (rejoin == parent.rejoin) {
    paths_.pop_back();
  } else {
    paths_.back().pc = rejoin;
  }

  // The side that is to run first goes on top. One that jumps straight to `rejoin` has nothing to run.
  for (auto side = sides.rbegin(); side != sides.rend(); ++side) {
    if (side->pc != rejoin) push({.mask = side->lanes, .pc = side->pc, .rejoin = rejoin, .frame = parent.frame});
  }
}

void ReconvergenceStack::call(std::span<const Side> targets, Frame frame, Pc landing, Pc next) {
  LaneMask callers = 0;
  for (const Side& target : targets) callers |= target.lanes;

  // The callers need an entry to come back to. A call that only some lanes make is also a branch around it.
  if (callers == top().mask) {
    paths_.back().pc = landing;
  } else {
    paths_.back().pc = next;
    push({.mask = callers, .pc = landing, .rejoin = next, .frame = top().frame});
  }

  for (auto target = targets.rbegin(); target != targets.rend(); ++target)
    push({.mask = target->lanes, .pc = target->pc, .frame = frame});
}

void ReconvergenceStack::remove(LaneMask lanes, std::uint32_t from_depth, Pc next) {
  paths_.back().pc = next;
  for (auto path = paths_.end(); path != paths_.begin();) {
    --path;
    if ((path->mask & lanes) == 0) continue;
    if (path->frame.depth < from_depth) break;
    path->mask &= ~lanes;
    if (path->mask == 0) path = paths_.erase(path);
  }
  reconverge();
}

}  // namespace warpsim::sim
