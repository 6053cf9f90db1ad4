#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace warpsim::host {

// Vector clocks over the work of streams, as in FastTrack. A clock has an entry for each lane: a chain of work in which
// each item follows the last. Lanes belong to nobody, so the streams and graph nodes of a long run share a few of them.

/// A place in one lane. Items share an epoch if nothing can be ordered after one of them and not after the others.
struct Epoch {
  std::uint32_t lane = 0;
  std::uint64_t tick = 0;

  bool operator==(const Epoch&) const = default;
};

/// The work that is known to have ended.
class Clock {
 public:
  bool has_seen(Epoch epoch) const { return epoch.lane < ticks_.size() && ticks_[epoch.lane] >= epoch.tick; }
  void see(Epoch epoch) {
    if (epoch.lane >= ticks_.size()) ticks_.resize(epoch.lane + 1);
    ticks_[epoch.lane] = std::max(ticks_[epoch.lane], epoch.tick);
  }
  void join(const Clock& other) {
    for (std::uint32_t lane = other.ticks_.size(); lane-- != 0;) see({lane, other.ticks_[lane]});
  }

 private:
  std::vector<std::uint64_t> ticks_;
};

/// Where a stream, or a node of a graph, has got to.
class Cursor {
 public:
  const Clock& clock() const { return clock_; }
  Epoch epoch() const { return epoch_; }
  void follow(const Clock& earlier) { clock_.join(earlier); }
  /// For whoever is to follow its work so far. Its next item then needs a new epoch.
  const Clock& share() {
    is_shared_ = true;
    return clock_;
  }

 private:
  friend class Lanes;

  Clock clock_;
  Epoch epoch_;
  bool is_shared_ = true;
};

class Lanes {
 public:
  /// Gives the cursor's next item its epoch, in a lane whose last item it follows.
  void advance(Cursor& cursor) {
    if (!cursor.is_shared_) return;
    const auto is_free = [&](std::uint32_t lane) { return cursor.clock_.has_seen({lane, last_ticks_[lane]}); };
    std::uint32_t lane = cursor.epoch_.lane;
    if (lane >= last_ticks_.size() || !is_free(lane)) {
      for (lane = 0; lane < last_ticks_.size() && !is_free(lane);) ++lane;
    }
    if (lane == last_ticks_.size()) last_ticks_.push_back(0);
    cursor.clock_.see(cursor.epoch_ = {lane, ++last_ticks_[lane]});
    cursor.is_shared_ = false;
  }
  bool are_all_seen_by(const Clock& clock) const {
    for (std::uint32_t lane = 0; lane < last_ticks_.size(); ++lane) {
      if (!clock.has_seen({lane, last_ticks_[lane]})) return false;
    }
    return true;
  }

 private:
  std::vector<std::uint64_t> last_ticks_;
};

}  // namespace warpsim::host
