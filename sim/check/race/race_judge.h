#pragma once

#include "sim/check/race/flags.h"
#include "sim/check/race/lockstep_history.h"
#include "sim/check/race/shadow.h"

namespace warpsim::sim {

/// Decides whether two accesses to the same bytes race or make a stale read, and why, and reports it.
class RaceJudge {
 public:
  RaceJudge(const Block& block, Findings& findings, const Stamps& stamps, const HappensBefore& order,
            const Flags& flags)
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
  void judge(const Visit& earlier, const Visit& current, const Access& access, std::int64_t word_offset);
  /// `thread` touches an operand of a cp.async that it has not seen the end of.
  void report_copy_in_flight(Stamp copy, Stamp current, const Access& access, unsigned thread);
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
  void report(Cause cause, Stamp first, Stamp second, const Access& access, std::int64_t offset);

  const Block& block_;
  Findings& findings_;
  const Stamps& stamps_;
  const HappensBefore& order_;
  const Flags& flags_;
  std::vector<LockstepHistory> histories_;
  bool has_history_ = false;
  std::vector<Gang> gangs_;  // Not in the histories yet, which only a race needs.
};

}  // namespace warpsim::sim
