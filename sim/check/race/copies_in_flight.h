#pragma once

#include <deque>
#include <functional>
#include <unordered_map>

#include "sim/check/race/race_judge.h"

// Asynchronous work. The simulator makes a copy at once, but a GPU may touch its operands at any time until a wait
// observes its end. Until then no barrier orders it, not even for its own thread. There are two kinds of wait:
//
// - The thread waits for a *group* of its own copies. Those then count as accesses of that thread, made at the wait.
// - An mbarrier *tracks* the copies. Their end becomes an entry of the phase's vector clock, so that it is known to
//   exactly those threads that have waited for the phase, or come after one that has.
namespace warpsim::sim {

/// The operands of a block's cp.async copies, for as long as some thread has not observed their end.
class CopiesInFlight {
 public:
  /// The source or the target of one thread's copy.
  struct Operand {
    Stamp stamp;
    const Region* region;
    std::uint64_t offset;
    std::uint64_t group;
  };

  CopiesInFlight(const Block& block, const Stamps& stamps, HappensBefore& order, RaceJudge& judge)
      : block_(block), stamps_(stamps), order_(order), judge_(judge) {}

  bool empty() const { return queued_ == 0 && !has_tracked_; }
  void clear();
  /// `stamp` lacks the thread.
  void add(const Access& access, Stamp stamp);
  /// Reports the threads that touch a target, or write a source, too early.
  void check(const Access& access, Stamp stamp);
  /// The same for the units of shared memory that a bulk copy or a product touches.
  void check(const BulkAccess& access, Stamp stamp);

  void commit(const ThreadSet& threads);
  void track(const ThreadSet& threads);
  /// The threads wait for all but their last `groups_left` groups. `record` gets the operands that this frees, as
  /// accesses, with the stamps that they were issued with.
  void await(const ThreadSet& threads, unsigned groups_left, const std::function<void(const Access&, Stamp)>& record);

 private:
  struct TrackedGroup {
    std::uint64_t group, last_time;
  };
  struct Queue {
    std::deque<Operand> operands;
    std::deque<TrackedGroup> tracked;  // Their operands have left the queue, but a wait for a group still ends them.
    std::uint64_t groups = 0;
  };
  struct Source {
    Stamp stamp;
    Address begin, end;
  };
  /// The bytes of shared memory that the copies of one access go to. While an access is outside them all, its lanes
  /// need no look.
  struct Span {
    const Region* region;
    std::uint64_t begin, end, time;
    unsigned copies;  // Those that no wait for a group has ended.
  };
  /// The widest copy. Each is aligned to its size, so its source lies within one piece.
  static constexpr unsigned piece_bytes = 16;

  std::span<Stamp> targets_at(const Region& region, std::uint64_t offset, unsigned bytes);
  bool is_pending_for(Stamp copy, unsigned thread) const;
  void check_sources(const Access& access, Stamp stamp, unsigned thread);
  bool may_touch_target(const Access& access);
  const Operand* next_finished(unsigned thread, unsigned groups_left);
  void forget(const Operand& operand);

  const Block& block_;
  const Stamps& stamps_;
  HappensBefore& order_;
  RaceJudge& judge_;
  std::vector<Queue> queues_;                         // By thread.
  std::vector<Stamp> targets_;                        // By word of shared memory.
  std::unordered_multimap<Address, Source> sources_;  // By piece of global memory.
  std::vector<Span> spans_;
  std::size_t queued_ = 0;
  bool has_tracked_ = false;
};

}  // namespace warpsim::sim
