#pragma once

#include "sim/check/race/flags.h"
#include "sim/check/race/lockstep_history.h"
#include "sim/check/race/shadow.h"

namespace warpsim::sim {

/// Decides whether two accesses to the same bytes race or make a stale read, and why, and reports it.
class RaceJudge {
 public:
  RaceJudge(const Block& block, Findings& findings, const Stamps& stamps, HappensBefore& order, const Flags& flags)
      : block_(block),
        findings_(findings),
        stamps_(stamps),
        order_(order),
        flags_(flags),
        histories_(block.warps.size()) {}

  void start_block();
  void note_gang(const ThreadSet& threads);
  void pass_block_barrier();

  /// `current` is made now by `access`. Both touch the word at `word_offset` of its region, and one writes.
  /// True if it has found them ordered.
  bool judge(const Visit& earlier, const Visit& current, const Access& access, std::int64_t word_offset);
  /// `thread` touches an operand of a cp.async that it has not seen the end of.
  void report_copy_in_flight(Stamp copy, Stamp current, const Access& access, unsigned thread);
  /// Two threads' accesses, of which the second is to `bytes` at `offset`.
  void report(Cause cause, Stamp first, Stamp second, const Region& region, std::int64_t offset, unsigned bytes);
  Site site_of(Stamp stamp) const;
  /// Whether an access of this thread is in the right if it is ordered, with no further question of stale values.
  bool order_suffices(const AccessForm& form, unsigned thread) const {
    return !form.is_read_only && !block_.context.launch.is_shader && !flags_.has_unfenced_lock() &&
           !order_.awaits_fence(thread);
  }
  /// Whether what any thread of that stamp's block did at its time is ordered before all that this block does now, in a
  /// way that leaves nothing to judge.
  bool is_settled(Stamp earlier, isa::Space space) const;

  Moment moment_of(Stamp stamp, const Region& region, std::int64_t word_offset) const;
  Visit visit_of(Stamp stamp) const {
    const unsigned lane = block_.lane_of(stamps_.thread(stamp));
    return {stamp - stamps_.by_thread(lane), LaneMask{1} << lane};
  }

 private:
  struct Gang {
    ThreadSet threads;
    std::uint64_t since;
  };
  /// Some lanes' earlier access to a word, and one thread's current one.
  struct Conflict {
    Stamp earlier;  ///< Names the warp's first thread.
    const Moment& moment;
    Stamp current;
    const Access& access;
    std::int64_t word_offset;
  };

  bool are_in_scope(const AccessForm& earlier, std::uint64_t block, const AccessForm& now) const;
  void update_histories();
  void clear_histories();
  void judge_unordered(const Conflict& conflict, LaneMask lanes);
  void judge_ordered(const Conflict& conflict, LaneMask lanes);
  bool writes_same_value(Stamp earlier, const Conflict& conflict) const;
  std::optional<Cause> cause_of_race(Stamp earlier, const Conflict& conflict, bool in_lockstep) const;
  Stamp first_of(const Conflict& conflict, LaneMask lanes) const {
    return conflict.earlier + stamps_.by_thread(std::countr_zero(lanes));
  }
  void report(Cause cause, Stamp first, Stamp second, const Conflict& conflict);

  const Block& block_;
  Findings& findings_;
  const Stamps& stamps_;
  HappensBefore& order_;
  const Flags& flags_;
  std::vector<LockstepHistory> histories_;
  bool has_history_ = false;
  std::vector<Gang> gangs_;  // Not in the histories yet, which only a race needs.
};

inline Moment RaceJudge::moment_of(Stamp stamp, const Region& region, std::int64_t word_offset) const {
  const Stamps::Lease lease = stamps_.lease(stamp);
  return {.block = lease.block,
          .time = lease.start + stamps_.time_in_lease(stamp),
          .warp = block_.warp_of(stamps_.thread(stamp)),
          .word = region.base + word_offset,
          .is_write = (stamp & Stamps::writes) != 0,
          .is_strong = stamps_.step(stamp).access.strength != AccessForm::Strength::plain};
}

}  // namespace warpsim::sim
