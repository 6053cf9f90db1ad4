#pragma once

#include "sim/check/happens_before.h"
#include "sim/check/lockstep_history.h"
#include "sim/check/shadow.h"

namespace warpsim::sim {

/// Decides whether two accesses to the same bytes race, of which kind the race is, and reports it.
class RaceJudge {
 public:
  RaceJudge(Block& block, const StampLayout& layout, const HappensBefore& order)
      : block_(block), layout_(layout), order_(order), histories_(block.warps.size()) {}

  void start_block();
  void note_gang(const ThreadSet& threads);
  void pass_block_barrier();

  /// `current` is made now by `access`. Both touch the word at `word_offset` of its region, and one writes.
  void judge(const Visit& earlier, const Visit& current, const Access& access, std::int64_t word_offset);
  /// `thread` touches the target of a cp.async that nobody has waited for.
  void report_copy_in_flight(Stamp copy, Stamp current, const Access& access, unsigned thread);
  Moment moment_of(Stamp stamp) const;

 private:
  struct Gang {
    ThreadSet threads;
    std::uint64_t since;
  };

  void update_histories();
  void clear_histories();
  const Step& step_of(Stamp stamp) const { return *block_.program.sites[layout_.site(stamp)].step; }
  bool writes_same_value(Stamp earlier, Stamp current, const Access& access, std::int64_t word_offset) const;
  Cause cause_of(Stamp earlier, Stamp current, bool in_lockstep, const Access& access, std::int64_t word_offset) const;
  void report(Cause cause, Stamp earlier, Stamp current, const Access& access, std::int64_t offset);

  Block& block_;
  const StampLayout& layout_;
  const HappensBefore& order_;
  std::vector<LockstepHistory> histories_;
  bool has_history_ = false;
  std::vector<Gang> gangs_;  // Not in the histories yet, which only a race needs.
};

/// The bytes that a thread stores.
std::array<std::byte, 64> stored_bytes(const Block& block, const Step& step, unsigned thread);

}  // namespace warpsim::sim
