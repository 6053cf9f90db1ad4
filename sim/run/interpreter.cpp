#include "sim/run/interpreter.h"

namespace warpsim::sim {
namespace {

// In units of Interpreter::work.
constexpr std::uint32_t turn_length = 1024;
constexpr std::uint32_t poll_cost = 256, idle_cost = 4096;

constexpr std::uint32_t longest_seeded_run = 12, seeded_gangs_per_switch = 16;
constexpr std::uint64_t not_ready = ~std::uint64_t{0};

/// Only `activemask` lets code with no race see whether its lanes have rejoined, so other kernels are spared the cost.
/// A shader's lanes must rejoin.
bool may_keep_lanes_apart(const LaunchContext& context) {
  if (!context.options.seed || context.options.model != Model::independent || context.launch.is_shader) return false;
  bool asks = false;
  context.program.for_each_step(
      [&](const Step& step) { asks |= step.instruction != nullptr && step.instruction->is(Op::activemask); });
  return asks;
}

}  // namespace

Interpreter::Interpreter(LaunchContext& context, Cluster& cluster)
    : block_(context, cluster),
      barriers_(block_),
      options_(context.options),
      segments_(context.program.segments),
      counts_steps_(options_.max_steps || options_.profile),
      skips_in_place_(options_.shortcuts && !counts_steps_ && !options_.seed && options_.warp_size == chunk_lanes),
      keeps_lanes_apart_(may_keep_lanes_apart(context)),
      turns_(block_.warps.size()),
      counts_by_segment_(options_.profile ? segments_.size() : 0) {
  if (options_.observers.empty()) return;
  auto observation = std::make_unique<Observation>(block_, barriers_);
  observation_ = observation.get();
  add_monitor(std::move(observation));
}

void Interpreter::add_monitor(std::unique_ptr<Monitor> monitor) {
  block_.monitors.push_back(monitor.get());
  monitors_.push_back(std::move(monitor));
}

void Interpreter::start(std::uint64_t index, std::uint64_t position) {
  position_ = position;
  work_ = deepest_call_ = 0;
  turn_end_ = turn_length;
  has_polled_ = warps_run_alone_ = false;
  is_at_start_ = true;
  random_ = Random(options_.seed.value_or(0) * 0x2545f4914f6cdd1d + index * 0x9e6c63d0676a9a99);
  if (warps_have_moved_ || counts_steps_) std::ranges::fill(turns_, Turn{});
  barriers_.reset();
  block_.reset(index, std::exchange(warps_have_moved_, false));
}

Interpreter::Outcome Interpreter::run(std::uint64_t budget) {
  const std::uint64_t end = work_ + budget;
  Outcome outcome = run_round();
  while (outcome == Outcome::paused && work_ < end) outcome = run_round();
  return outcome;
}

Interpreter::Outcome Interpreter::run_slow_round() {
  is_slow_ = warps_run_alone_ = true;
  turn_end_ = work_ + 1;
  for (Turn& turn : turns_) turn.is_over = false;
  const Outcome outcome = run_round();
  // A probe judges the block by what is in memory.
  block_.pending_sums.settle();
  is_slow_ = false;
  return outcome;
}

Interpreter::Outcome Interpreter::run_round() {
  const LaunchContext& context = block_.context;
  if (context.is_trial) observation_ = nullptr;
  if (position_ >= context.stop_position.load(std::memory_order_relaxed) || context.is_interrupted())
    return Outcome::stopped;
  try {
    return run_gangs();
  } catch (const LaunchStopped&) {
    return Outcome::stopped;
  }
}

Interpreter::Outcome Interpreter::run_gangs() {
  while (form_gang()) {
    run_gang();
    if (observation_ != nullptr) observation_->end_gang();
    warps_have_moved_ |= block_.live_count != 0 || observation_ != nullptr;
    if (block_.live_count == 0) {
      block_.notify(&Monitor::on_block_end);
      if (observation_ != nullptr) observation_->end_block();
      block_.cluster.recheck();
      return Outcome::finished;
    }
    // Only early on, so that a block that spins is left to finish its slice and be probed.
    if (options_.seed && work_ < turn_length && random_.below(seeded_gangs_per_switch) == 0) return Outcome::gave_way;
  }
  for (Turn& turn : turns_) turn.is_over = false;
  // Warps in step can keep undoing each other's work, which on a GPU they would soon stop doing.
  warps_run_alone_ = std::exchange(has_polled_, false) && !warps_run_alone_;
  if (std::ranges::any_of(block_.warps, &Warp::can_run)) return Outcome::paused;
  if (!block_.cluster.has_waiters(block_.rank)) return Outcome::all_waiting;
  // Another block may free it, so it counts as one that spins.
  work_ += is_slow_ ? 0 : idle_cost;
  return Outcome::paused;
}

bool Interpreter::form_gang() {
  const bool is_at_start = std::exchange(is_at_start_, false);
  gang_.threads.clear();
  gang_.rejoins = gang_.warps = 0;
  gang_.next_ready = no_pc;
  if (warps_run_alone_ || options_.seed) [[unlikely]] {
    enlist_one_warp();
  } else if (is_at_start) {
    gang_ = {block_.all_threads, block_.program.entry, no_pc, 0, static_cast<unsigned>(turns_.size()),
             block_.thread_count};
    block_.user_call = 0;
  } else {
    enlist_hindmost_warps();
  }
  if (gang_.warps == 0) return false;
  block_.notify(&Monitor::on_gang, gang_.threads);
  return true;
}

inline std::uint64_t Interpreter::rank_of(unsigned index) const {
  const Warp& warp = block_.warps[index];
  return warp.can_run() && !turns_[index].is_over ? std::uint64_t{warp.top().pc} << 32 | warp.top().frame.user_call
                                                  : not_ready;
}

void Interpreter::enlist_one_warp() {
  const auto count = static_cast<unsigned>(turns_.size());
  const unsigned first = warps_run_alone_ ? 0 : random_.below(count);
  for (unsigned tried = 0; tried < count; ++tried) {
    const unsigned index = (first + tried) % count;
    if (rank_of(index) == not_ready) continue;
    // Lanes need not wait at a reconvergence point, so now and then those that do go on alone.
    if (keeps_lanes_apart_ && !warps_run_alone_ && random_.below(2) == 0) block_.warps[index].yield();
    return enlist(std::span(&index, 1));
  }
}

void Interpreter::enlist_hindmost_warps() {
  std::array<unsigned, hardware::threads_per_block> hindmost;
  std::uint64_t best = not_ready, second = not_ready;
  std::size_t found = 0;
  for (unsigned index = 0, count = turns_.size(); index < count; ++index) {
    const std::uint64_t rank = rank_of(index);
    if (rank > best) {
      second = std::min(second, rank);
      continue;
    }
    if (rank < best) {
      second = std::exchange(best, rank);
      found = 0;
    }
    hindmost[found++] = index;
  }
  if (best == not_ready) return;
  gang_.next_ready = second >> 32;
  enlist(std::span(hindmost).first(found));
}

void Interpreter::enlist(std::span<const unsigned> warps) {
  const Warp* all = block_.warps.data();
  std::uint64_t rejoins = 0;
  for (const unsigned warp : warps) {
    const Path& path = all[warp].top();
    if (path.rejoin != no_pc) rejoins |= std::uint64_t{1} << path.rejoin % 64;
    block_.add_lanes(gang_.threads, warp, path.mask);
  }
  gang_.rejoins = rejoins;
  gang_.warps = warps.size();
  gang_.lanes = gang_.threads.size();
  gang_.pc = all[warps[0]].top().pc;
  block_.user_call = all[warps[0]].top().frame.user_call;
}

void Interpreter::run_gang() {
  std::uint32_t segments_left = options_.seed && !is_slow_ ? 1 + random_.below(longest_seeded_run) : ~std::uint32_t{0};
  for (;;) {
    const Pc pc = gang_.pc;
    const Segment& segment = segments_[pc];
    if (segment.polls) {
      work_ += is_slow_ ? 0 : poll_cost;
      has_polled_ = true;
      // Only a segment that polls reads the clock, after adding its own instructions to it.
      if (stopped_time_) block_.clock = *stopped_time_ - segment.instructions;
    }
    const Pc next = run_segment(segment);
    // Every loop goes backwards somewhere, and so does every recursion.
    const bool may_loop = next != no_pc
                              ? next <= pc
                              : segment.next <= pc || segment.taken <= pc || segment.exit == Segment::Exit::call ||
                                    segment.exit == Segment::Exit::table;
    const bool turn_is_over = may_loop && ++work_ >= turn_end_;
    if (next != no_pc && !turn_is_over && next < gang_.next_ready && (gang_.rejoins >> next % 64 & 1) == 0 &&
        --segments_left != 0) {
      gang_.pc = next;
      continue;
    }
    if (next != no_pc) move_gang(next);
    if (turn_is_over) end_turn(segment);
    return;
  }
}

inline Pc Interpreter::run_segment(const Segment& segment) {
  if (counts_steps_) [[unlikely]]
    count_steps(segment);
  if (observation_ != nullptr) [[unlikely]]
    return take_exit(segment, observation_->run_segment(gang_.pc, gang_.threads, counts_));
  run_steps(segment, gang_.threads, gang_.warps, gang_.lanes);
  // The two commonest exits are spared a call.
  if (segment.exit == Segment::Exit::jump) return segment.next;
  return segment.exit == Segment::Exit::branch && !block_.watch_steps ? branch(segment)
                                                                      : take_exit(segment, std::nullopt);
}

void Interpreter::count_steps(const Segment& segment) {
  if (options_.max_steps) {
    block_.for_each_warp(gang_.threads, [&](unsigned warp, LaneMask lanes) {
      if ((turns_[warp].steps += segment.instructions) <= *options_.max_steps) return;
      const unsigned thread = block_.first_thread(warp) + std::countr_zero(lanes);
      Finding limit = block_.finding(FindingKind::step_limit, Cause::out_of_steps,
                                     {block_.site(segment.start, thread, block_.user_call, block_.index)});
      limit.number = *options_.max_steps;
      block_.stop(std::move(limit));
    });
  }
  if (options_.profile)
    counts_by_segment_[gang_.pc] += {.warp_instructions = gang_.warps, .lane_instructions = gang_.lanes};
}

void Interpreter::move_gang(Pc pc) {
  block_.for_each_warp(gang_.threads, [&](unsigned warp, LaneMask) { block_.warps[warp].advance(pc); });
}

void Interpreter::end_turn(const Segment& segment) {
  turn_end_ = work_ + (is_slow_ ? 1 : turn_length / 2 + random_.below(turn_length));
  block_.for_each_warp(gang_.threads, [&](unsigned index, LaneMask lanes) {
    turns_[index].is_over = true;
    if (segment.exit != Segment::Exit::call && segment.ends_with_instruction) {
      turns_[index].last_loop = {&segment.last, block_.user_call, block_.first_thread(index) + std::countr_zero(lanes)};
    }
    Warp& warp = block_.warps[index];
    if (block_.context.model == Model::independent && warp.has_other_paths()) warp.yield();
  });
}

void Interpreter::add_to(Stats& stats) {
  stats.flow += counts_;
  for (const Warp& warp : block_.warps) stats.max_stack_depth = std::max(stats.max_stack_depth, warp.greatest_depth());
  for (Pc pc = 0; pc < counts_by_segment_.size(); ++pc) {
    const FlowCounts& all = counts_by_segment_[pc];
    const Segment& segment = segments_[pc];
    for (std::uint32_t done = 0; all.warp_instructions != 0 && done < segment.instructions; ++done) {
      const FlowCounts flow =
          done + 1 == segment.instructions ? all : FlowCounts{all.warp_instructions, all.lane_instructions};
      stats.instructions.push_back({{segment.start.function, segment.start.instruction + done}, flow, {}});
    }
  }
  block_.notify(&Monitor::on_launch_end, std::ref(stats));
}

}  // namespace warpsim::sim
