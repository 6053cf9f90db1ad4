#include "sim/warp/warp.h"

#include <algorithm>

namespace warpsim::sim {

void Warp::reset(LaneMask lanes, Pc entry) {
  ReconvergenceStack::reset(lanes, entry);
  waits_.clear();
  live_ = lanes;
  blocked_ = 0;
  is_fragmented_ = false;
}

void Warp::diverge(std::span<const Side> sides, Pc rejoin) {
  ReconvergenceStack::diverge(sides, rejoin);
  if (!is_plain()) settle();
}

void Warp::return_from_call(LaneMask lanes, Pc next) {
  ReconvergenceStack::return_from_call(lanes, next);
  settle();
}

void Warp::exit(LaneMask lanes, Pc next) {
  live_ &= ~lanes;
  ReconvergenceStack::exit(lanes, next);
  settle();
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
  for (reconverge(); blocked_ != live_ && !can_run(); reconverge()) {
    std::size_t index = paths_.size() - 1;
    while ((paths_[index].mask & ~blocked_) == 0) --index;
    lift(index, paths_[index].mask & ~blocked_);
  }
  if (is_fragmented_ && can_run()) merge_with_top();
}

void Warp::yield() {
  LaneMask above = blocked_ | top().mask, oldest_lanes = 0;
  std::size_t oldest = 0;
  for (std::size_t index = paths_.size(); index-- > 0; above |= paths_[index].mask) {
    if ((paths_[index].mask & ~above) == 0) continue;
    oldest = index;
    oldest_lanes = paths_[index].mask & ~above;
  }
  if (oldest_lanes == 0) return;
  lift(oldest, oldest_lanes);
  settle();
}

void Warp::lift(std::size_t index, LaneMask lanes) {
  Path lifted = paths_[index];
  lifted.mask = lanes;
  paths_[index].mask &= ~lanes;
  if (paths_[index].mask == 0) {
    paths_.erase(paths_.begin() + static_cast<std::ptrdiff_t>(index));
  }
  push(lifted);
  is_fragmented_ = true;
}

void Warp::merge_with_top() {
  LaneMask above = blocked_ | top().mask;
  for (std::size_t index = paths_.size() - 1; index-- > 0;) {
    const Path path = paths_[index];
    if (path.pc == top().pc && (path.mask & above) == 0 && try_merge(index)) {
      above = blocked_ | top().mask;
      index = paths_.size() - 1;
    } else {
      above |= path.mask;
    }
  }
  is_fragmented_ = paths_.size() > 1;
}

// Two paths can become one if all that is to follow is the same for both: each entry that holds them, in turn.
bool Warp::try_merge(std::size_t index) {
  const auto entries_holding = [&](LaneMask lanes) {
    std::vector<std::size_t> found;
    for (std::size_t at = 0; at < paths_.size(); ++at) {
      if ((paths_[at].mask & lanes) != 0) found.push_back(at);
    }
    return found;
  };
  const std::vector<std::size_t> ours = entries_holding(top().mask), theirs = entries_holding(paths_[index].mask);
  const auto alike = [&](std::size_t a, std::size_t b) {
    return paths_[a].pc == paths_[b].pc && paths_[a].rejoin == paths_[b].rejoin && paths_[a].frame == paths_[b].frame;
  };
  if (!std::ranges::equal(ours, theirs, alike)) return false;
  for (std::size_t level = 0; level < ours.size(); ++level) {
    auto [kept, emptied] = std::minmax({ours[level], theirs[level]});
    if (level + 1 == ours.size()) std::swap(kept, emptied);
    if (kept != emptied) paths_[kept].mask |= std::exchange(paths_[emptied].mask, 0);
  }
  std::erase_if(paths_, [](const Path& path) { return path.mask == 0; });
  return true;
}

}  // namespace warpsim::sim
