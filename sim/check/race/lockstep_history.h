#pragma once

#include <algorithm>
#include <vector>

#include "sim/launch.h"

namespace warpsim::sim {

/// When the lanes of one warp last ran together.
class LockstepHistory {
 public:
  void reset() {
    running_ = 0;
    past_.clear();
  }

  void run(LaneMask lanes, std::uint64_t now) {
    if (lanes == running_) return;
    // A group says nothing that a later, larger one does not.
    while (!past_.empty() && (past_.back().lanes & ~lanes) == 0) past_.pop_back();
    const bool is_known = !past_.empty() && past_.back().until == now && (running_ & ~past_.back().lanes) == 0;
    if ((running_ & ~lanes) != 0 && !is_known) remember({running_, now});
    running_ = lanes;
  }

  /// The lanes that have run together with `lane` at or since `time`.
  LaneMask companions(unsigned lane, std::uint64_t time) const {
    LaneMask found = running_;
    for (const Group& group : past_) {
      if (group.until >= time && (group.lanes >> lane & 1) != 0) found |= group.lanes;
    }
    return found;
  }

 private:
  struct Group {
    LaneMask lanes;
    std::uint64_t until;
  };
  static constexpr std::size_t most_groups = 256;

  void remember(Group group) {
    if (past_.size() == most_groups) past_.erase(past_.begin(), past_.begin() + most_groups / 2);
    past_.push_back(group);
  }

  LaneMask running_ = 0;
  std::vector<Group> past_;
};

}  // namespace warpsim::sim
