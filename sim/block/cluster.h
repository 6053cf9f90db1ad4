#pragma once

#include <unordered_map>
#include <vector>

#include "sim/block/monitor.h"

namespace warpsim::sim {

/// Blocks that are resident together, reach each other's shared memory, and have a barrier in common. One CPU thread
/// runs them all in turn, so nothing here needs a lock.
class Cluster {
 public:
  /// What has been done to an mbarrier, for the report of a phase that never ends.
  struct BarrierHistory {
    struct Supplier {
      ThreadPosition position;
      std::uint64_t block;
    };

    std::uint64_t phases = 0;         ///< Those that are complete.
    std::vector<Supplier> suppliers;  ///< Each instruction that has brought it arrivals or bytes.
  };

  /// Gives the block its rank.
  unsigned add(Block& block);
  unsigned size() const { return members_.size(); }
  Block& block(unsigned rank) const { return *members_[rank].block; }
  void reset() {
    if (events_ != 0) forget();
  }

  void arrive(Block& block, const Step& step, const ThreadSet& threads);
  /// The threads must already be blocked in their warps.
  void wait(Block& block, const ThreadSet& threads);
  /// Threads have exited, which counts as arriving.
  void recheck() {
    if (has_arrivals_) complete_if_full();
  }
  bool has_waiters(unsigned rank) const { return !members_[rank].waiting.empty(); }
  void describe(StackEntry& entry) const;

  /// The rounds of the barrier that are complete.
  std::uint64_t rounds() const { return rounds_; }
  /// The round, from 1, that the thread's next arrival counts for.
  std::uint64_t next_round(unsigned rank, unsigned thread) const {
    return rounds_ + (members_[rank].arrived.contains(thread) ? 2 : 1);
  }
  /// The last round that some thread of the block has waited for.
  std::uint64_t last_round_seen(unsigned rank) const { return members_[rank].last_round_seen; }

  void note_setup(Address barrier);
  void note_supply(Address barrier, const ThreadPosition& position, std::uint64_t block, bool ends_phase);
  const BarrierHistory* history_of(Address barrier) const;
  /// Grows with each arrival here or at an mbarrier, so while it does some block may have something new to do.
  std::uint64_t events() const { return events_; }

 private:
  struct Member {
    Block* block;
    ThreadSet arrived{};   // In the current round.
    ThreadSet may_pass{};  // Their round is complete, and they have not waited for it yet.
    ThreadSet waiting{};
    std::uint64_t last_round_seen = 0;
  };

  void forget();
  void complete_if_full();
  void release(Member& member) const;

  std::vector<Member> members_;
  std::unordered_map<Address, BarrierHistory> histories_;
  std::uint64_t rounds_ = 0, events_ = 0;
  bool has_arrivals_ = false;
};

}  // namespace warpsim::sim
