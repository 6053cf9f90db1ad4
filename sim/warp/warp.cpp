#include "sim/warp/warp.h"

#include <algorithm>

namespace warpsim::sim {

void Warp::reset(LaneMask lanes, Pc entry) {
  stack_.clear();
  stack_.push_back({lanes, entry});
  waits_.clear();
  live_ = lanes;
  blocked_ = 0;
  is_fragmented_ = false;
}

void Warp::diverge(std::span<const Side> sides, Pc rejoin) {
  const Path parent = top();
  if (rejoin == no_pc || rejoin == parent.rejoin) {
    rejoin = parent.rejoin;
    stack_.pop_back();
  } else {
    stack_.back().pc = rejoin;
  }
  for (auto side = sides.rbegin(); side != sides.rend(); ++side) {
    if (side->pc != rejoin) stack_.push_back({side->lanes, side->pc, rejoin, parent.frame});
  }
  note_depth(stack_.size());
  if (blocked_ != 0 || is_fragmented_) settle();
}

void Warp::call(std::span<const Side> targets, Frame frame, Pc landing, Pc next) {
  LaneMask callers = 0;
  for (const Side& target : targets) callers |= target.lanes;
  if (callers == top().mask) {
    stack_.back().pc = landing;
  } else {
    stack_.back().pc = next;
    stack_.push_back({callers, landing, next, top().frame});
  }
  for (auto target = targets.rbegin(); target != targets.rend(); ++target) {
    stack_.push_back({target->lanes, target->pc, no_pc, frame});
  }
  note_depth(stack_.size());
}

void Warp::remove_lanes(LaneMask lanes, std::uint32_t from_depth, Pc next) {
  stack_.back().pc = next;
  for (std::size_t index = stack_.size(); index-- > 0;) {
    Path& path = stack_[index];
    if ((path.mask & lanes) == 0) continue;
    if (path.frame.depth < from_depth) break;
    path.mask &= ~lanes;
    if (path.mask == 0) stack_.erase(stack_.begin() + static_cast<std::ptrdiff_t>(index));
  }
  settle();
}

void Warp::return_from_call(LaneMask lanes, Pc next) { remove_lanes(lanes, top().frame.depth, next); }

void Warp::exit(LaneMask lanes, Pc next) {
  live_ &= ~lanes;
  remove_lanes(lanes, 0, next);
}

void Warp::block(LaneMask lanes, Pc segment) {
  blocked_ |= lanes;
  waits_.push_back({lanes, segment, top().frame});
}

void Warp::unblock(LaneMask lanes) {
  blocked_ &= ~lanes;
  for (Wait& wait : waits_) wait.lanes &= ~lanes;
  std::erase_if(waits_, [](const Wait& wait) { return wait.lanes == 0; });
}

void Warp::settle() {
  while (live_ != 0) {
    if (top().pc == top().rejoin) {
      stack_.pop_back();
    } else if ((top().mask & blocked_) == 0) {
      if (is_fragmented_) merge_with_top();
      return;
    } else if (blocked_ == live_) {
      return;
    } else {
      std::size_t index = stack_.size() - 1;
      while ((stack_[index].mask & ~blocked_) == 0) --index;
      lift(index, stack_[index].mask & ~blocked_);
    }
  }
}

void Warp::yield() {
  LaneMask above = blocked_ | top().mask, oldest_lanes = 0;
  std::size_t oldest = 0;
  for (std::size_t index = stack_.size(); index-- > 0; above |= stack_[index].mask) {
    if ((stack_[index].mask & ~above) == 0) continue;
    oldest = index;
    oldest_lanes = stack_[index].mask & ~above;
  }
  if (oldest_lanes == 0) return;
  lift(oldest, oldest_lanes);
  settle();
}

void Warp::lift(std::size_t index, LaneMask lanes) {
  Path lifted = stack_[index];
  lifted.mask = lanes;
  stack_[index].mask &= ~lanes;
  if (stack_[index].mask == 0) {
    stack_.erase(stack_.begin() + static_cast<std::ptrdiff_t>(index));
  }
  stack_.push_back(lifted);
  note_depth(stack_.size());
  is_fragmented_ = true;
}

void Warp::merge_with_top() {
  LaneMask above = blocked_ | top().mask;
  for (std::size_t index = stack_.size() - 1; index-- > 0;) {
    const Path path = stack_[index];
    if (path.pc == top().pc && (path.mask & above) == 0 && try_merge(index)) {
      above = blocked_ | top().mask;
      index = stack_.size() - 1;
    } else {
      above |= path.mask;
    }
  }
  is_fragmented_ = stack_.size() > 1;
}

// Two paths can become one if all that is to follow is the same for both: each entry that holds them, in turn.
bool Warp::try_merge(std::size_t index) {
  const auto entries_holding = [&](LaneMask lanes) {
    std::vector<std::size_t> found;
    for (std::size_t at = 0; at < stack_.size(); ++at) {
      if ((stack_[at].mask & lanes) != 0) found.push_back(at);
    }
    return found;
  };
  const std::vector<std::size_t> ours = entries_holding(top().mask), theirs = entries_holding(stack_[index].mask);
  const auto alike = [&](std::size_t a, std::size_t b) {
    return stack_[a].pc == stack_[b].pc && stack_[a].rejoin == stack_[b].rejoin && stack_[a].frame == stack_[b].frame;
  };
  if (!std::ranges::equal(ours, theirs, alike)) return false;
  for (std::size_t level = 0; level < ours.size(); ++level) {
    auto [kept, emptied] = std::minmax({ours[level], theirs[level]});
    if (level + 1 == ours.size()) std::swap(kept, emptied);
    if (kept != emptied) stack_[kept].mask |= std::exchange(stack_[emptied].mask, 0);
  }
  std::erase_if(stack_, [](const Path& path) { return path.mask == 0; });
  return true;
}

}  // namespace warpsim::sim
