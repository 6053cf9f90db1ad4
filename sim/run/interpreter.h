#pragma once

#include <memory>

#include "sim/base/random.h"
#include "sim/block/barriers.h"
#include "sim/run/observation.h"

namespace warpsim::sim {

/// Runs the warps of a block. All warps that stand at the same segment run it together, as a gang, so that one call of
/// a handler serves them all. The gang that is furthest behind runs first, which lets it catch up with the others.
///
/// Fairness comes from turns: a gang that has looped for a turn sits out the rest of the round.
class Interpreter {
 public:
  enum class Outcome : std::uint8_t {
    finished,
    paused,       ///< It has used up its budget, or its round.
    gave_way,     ///< A seeded schedule wants another block to run.
    all_waiting,  ///< No thread can ever move.
    stopped,      ///< By a fault here or in an earlier block, or by an interrupt.
  };

  Interpreter(LaunchContext& context, Cluster& cluster);

  void add_monitor(std::unique_ptr<Monitor> monitor);
  /// `position` is its cluster's place in the order of starting.
  void start(std::uint64_t index, std::uint64_t position);
  /// Runs until work() has grown by `budget`.
  Outcome run(std::uint64_t budget);
  /// One lap of each warp alone, with no randomness: what follows depends on the block's state and memory only.
  Outcome run_slow_round();
  /// While it stands, every reading of the clock gives the same time.
  void stop_clock(bool stands) { stopped_time_ = stands ? std::optional(block_.clock) : std::nullopt; }

  Block& block() { return block_; }
  const Barriers& barriers() const { return barriers_; }
  std::uint64_t position() const { return position_; }
  /// Counts laps of loops, and calls. A lap that polls counts for many.
  std::uint64_t work() const { return work_; }
  /// Where the warp was when its last turn in a loop ended.
  const ThreadPosition& last_loop(unsigned warp) const { return turns_[warp].last_loop; }
  void add_to(Stats& stats);

 private:
  struct Gang {
    ThreadSet threads;
    Pc pc = 0;
    Pc next_ready = no_pc;  // Where the nearest other warps stand.
    /// Bit `pc % 64` is set for each place where one of these warps rejoins. While the next pc's bit is clear, no stack
    /// can pop, so the warps run on without looking at theirs.
    std::uint64_t rejoins = 0;
    unsigned warps = 0, lanes = 0;
  };
  struct Turn {
    bool is_over = false;
    std::uint64_t steps = 0;
    ThreadPosition last_loop;
  };

  Outcome run_round();
  Outcome run_gangs();
  bool form_gang();
  std::uint64_t rank_of(unsigned index) const;
  void enlist_one_warp();
  void enlist_hindmost_warps();
  void enlist(std::span<const unsigned> warps);
  void run_gang();
  Pc run_segment(const Segment& segment);
  void run_steps(const Segment& segment, const ThreadSet& threads, unsigned warps, unsigned lanes) {
    block_.clock += segment.instructions;
    counts_.warp_instructions += std::uint64_t{segment.instructions} * warps;
    counts_.lane_instructions += std::uint64_t{segment.instructions} * lanes;
    for (const Step& step : segment.steps) block_.run(step, threads);
  }
  void count_steps(const Segment& segment);
  void end_turn(const Segment& segment);

  // Each takes a segment's exit. The result is where the whole gang goes on, or no_pc if its warps have been moved.
  Pc take_exit(const Segment& segment, std::optional<bool> undisturbed);
  Pc branch(const Segment& segment);
  Pc jump_through_table(const Segment& segment);
  Pc call(const Segment& segment);
  Pc leave(const Segment& segment);
  Pc reach_barrier(const Segment& segment);
  Pc wait_beyond_warp(const Segment& segment, BarrierForm::Level level);
  /// Makes `staying` those of `threads` that do not take the segment's branch.
  FilterResult keep_staying(const Segment& segment, const ThreadSet& threads, ThreadSet& staying) {
    return block_.filter(threads, segment.last.guard_slot, ~segment.last.guard_flip, block_.registers(), staying);
  }
  void branch_warp(Warp& warp, const Segment& segment, LaneMask taken, LaneMask staying);
  bool runs_taken_side_first(const Segment& segment);
  bool may_skip_in_place(const Segment& segment) const {
    return segment.skips_forward && skips_in_place_ && segment.taken <= gang_.next_ready;
  }
  Pc skip_in_place(const Segment& first, ThreadSet& staying, FilterResult filtered);

  void note_call_depth(std::uint32_t depth);
  void inspect_exit(const Segment& segment, const ThreadSet& threads);
  template <class Target>
  void sort_lanes(unsigned warp, LaneMask lanes, Target&& target);
  void move_gang(Pc pc);
  [[noreturn]] void stop_at_target(const Segment& segment, unsigned thread, Cause cause, std::uint64_t number);

  Block block_;
  Barriers barriers_;
  const Options& options_;
  const std::vector<Segment>& segments_;
  const bool counts_steps_, skips_in_place_, keeps_lanes_apart_;
  std::vector<std::unique_ptr<Monitor>> monitors_;
  Observation* observation_ = nullptr;

  Gang gang_;
  std::vector<Turn> turns_;
  std::vector<Side> sides_;
  std::uint64_t position_ = 0, work_ = 0, turn_end_ = 0;
  std::optional<std::uint64_t> stopped_time_;
  std::uint32_t deepest_call_ = 0;
  bool warps_have_moved_ = true;  // A block that runs as one gang from start to end leaves its warps as they were.
  bool is_at_start_ = false, is_slow_ = false, has_polled_ = false, warps_run_alone_ = false;
  Random random_;

  FlowCounts counts_;
  std::vector<FlowCounts> counts_by_segment_;  // With Options::profile.
};

}  // namespace warpsim::sim
