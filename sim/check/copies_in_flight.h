#pragma once

#include <deque>

#include "sim/check/access_recorder.h"

namespace warpsim::sim {

/// The cp.async copies of a block that have not been waited for. No barrier orders them, not even for their own thread.
class CopiesInFlight {
 public:
  struct Copy {
    const Step* step;
    const Region* region;
    std::uint32_t offset, first_word, user_call;
    std::uint64_t group;
  };

  CopiesInFlight(const Block& block, const StampLayout& layout) : block_(block), layout_(layout) {}

  bool empty() const { return count_ == 0; }
  void clear();
  /// `skew` is where the region starts in the block's shared memory, and `stamp` lacks the thread.
  void add(const Access& access, std::uint64_t skew, Stamp stamp);
  void check(const Access& access, std::uint64_t skew, Stamp stamp, RaceJudge& judge) const;
  void commit(const ThreadSet& threads);
  /// Removes and gives a thread's oldest copy, unless that is in its last `groups_left` groups or in none.
  std::optional<Copy> take_finished(unsigned thread, unsigned groups_left);

 private:
  struct Queue {
    std::deque<Copy> copies;
    std::uint64_t groups = 0;
  };

  const Block& block_;
  const StampLayout& layout_;
  std::vector<Queue> queues_;   // By thread.
  std::vector<Stamp> targets_;  // By word of shared memory.
  std::size_t count_ = 0;
};

}  // namespace warpsim::sim
