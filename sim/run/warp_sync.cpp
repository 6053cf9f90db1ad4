#include "sim/run/warp_sync.h"

#include "sim/exec/moves.h"
#include "sim/exec/sync/collectives.h"

namespace warpsim::sim {
namespace {

void run_unguarded(Block& block, const Step& step, const ThreadSet& threads) {
  if (block.watch_steps) block.notify(&Monitor::before_step, step, threads, threads);
  step.handler(step, threads, block.registers(), block);
  if (block.watch_steps) block.notify(&Monitor::after_step, step, threads);
}

using Slots = std::array<Slot, staged_operands>;

void bind_slots(Step& step, const Program& program, Slots& slots) {
  const auto slot_of = [&](Value value) { return program.values[value].slot; };
  Slot* sources = std::ranges::transform(step.results, slots.data(), slot_of).out;
  std::ranges::transform(step.sources, sources, slot_of);
  step.out = slots.data();
  step.in = sources;
}

/// The lanes of one warp that wait at collectives.
class WarpSync {
 public:
  WarpSync(Block& block, unsigned warp) : block_(block), index_(warp), warp_(block.warps[warp]) {
    for (const Wait& wait : warp_.waits()) {
      const Segment& segment = block.program.segments[wait.segment];
      if (segment.exit != Segment::Exit::collective) continue;
      waiting_ |= wait.lanes;
      for (const unsigned lane : SetBits{wait.lanes}) {
        positions_[lane] = {&segment.last, wait.frame.user_call, block.first_thread(warp) + lane};
        names_[lane] = block.member_mask(segment.last, positions_[lane].thread) & warp_.live();
      }
    }
  }

  /// `newcomers` have just arrived together. If their masks are wrong, they go ahead as they are.
  void check_masks(LaneMask newcomers) {
    LaneMask omitted = 0;
    for (const unsigned lane : SetBits{newcomers}) omitted |= ~names_[lane] & LaneMask{1} << lane;
    if (omitted != 0) {
      const ThreadPosition position = positions_[std::countr_zero(omitted)];
      block_.notify(&Monitor::on_wrong_mask, std::span<const ThreadPosition>(&position, 1), std::popcount(omitted));
      return run(newcomers);
    }
    for (LaneMask rest = newcomers; rest != 0;) {
      const unsigned lane = std::countr_zero(rest);
      const LaneMask agreeing = agreeing_with(lane);
      rest &= ~agreeing;
      // Lanes elsewhere may be at an earlier `*.sync` of their own, unless they name this lane back.
      LaneMask differing = names_[lane] & newcomers & ~agreeing;
      for (const unsigned other : SetBits{names_[lane] & waiting_ & ~agreeing}) {
        if (is_alike(lane, other) && (names_[other] >> lane & 1) != 0) differing |= LaneMask{1} << other;
      }
      if (differing == 0) continue;
      const std::array positions{positions_[lane], positions_[std::countr_zero(differing)]};
      block_.notify(&Monitor::on_wrong_mask, std::span<const ThreadPosition>(positions), std::popcount(differing));
      return run(newcomers | differing);
    }
  }

  void run_whole_groups() {
    for (LaneMask rest = waiting_; rest != 0;) {
      const unsigned lane = std::countr_zero(rest);
      const LaneMask agreeing = agreeing_with(lane);
      rest &= ~agreeing & (rest - 1);
      if (agreeing == names_[lane]) run(agreeing);
    }
    if (block_.program.needs_warps_of_32 && is_stuck()) run_matrix_lanes();
  }

 private:
  static bool is_matrix(const Step& step) { return step.instruction->category() == isa::Category::matrix; }

  /// Whether every lane waits, and for other lanes of this warp. Only at a counted barrier that is not `.aligned` may
  /// lanes wait for other warps alone, since their fellows may have arrived there and gone on.
  bool is_stuck() const {
    return waiting_ != 0 && warp_.blocked() == warp_.live() &&
           std::ranges::none_of(warp_.waits(), [&](const Wait& wait) {
             const Segment& segment = block_.program.segments[wait.segment];
             return segment.exit == Segment::Exit::barrier && !std::bit_cast<BarrierForm>(segment.last.mode).aligned &&
                    block_.source(segment.last, BarrierForm::count_source,
                                  block_.first_thread(index_) + std::countr_zero(wait.lanes)) != 0;
           });
  }

  /// Lets the lanes at matrix instructions go on. Those at each place are a partial warp, unless they are all 32.
  void run_matrix_lanes() {
    const std::vector<Wait> waits = warp_.waits();
    for (const Wait& wait : waits) {
      const LaneMask still_waiting = wait.lanes & waiting_;
      if (still_waiting == 0 || !is_matrix(block_.program.segments[wait.segment].last)) continue;
      LaneMask lanes = 0;
      for (const Wait& other : waits)
        lanes |= other.segment == wait.segment && other.frame == wait.frame ? other.lanes : 0;
      if (lanes != whole_chunk) block_.notify(&Monitor::on_partial_warp, positions_[std::countr_zero(lanes)], lanes);
      waiting_ &= ~lanes;
      warp_.unblock(lanes);
    }
  }

  bool is_alike(unsigned a, unsigned b) const { return positions_[a].step->handler == positions_[b].step->handler; }

  LaneMask agreeing_with(unsigned lane) const {
    LaneMask found = 0;
    for (const unsigned other : SetBits{names_[lane] & waiting_}) {
      if (names_[other] == names_[lane] && is_alike(lane, other)) found |= LaneMask{1} << other;
    }
    return found;
  }

  void run(LaneMask group) {
    const Step& first = *positions_[std::countr_zero(group)].step;
    if (is_matrix(first)) return run_matrix_lanes();
    bool one_place = true;
    for (const unsigned lane : SetBits{group}) one_place &= positions_[lane].step == &first;
    if (one_place || first.results.empty()) {
      run_unguarded(block_, first, block_.threads_of(index_, group));
    } else {
      run_staged(first, group);
    }
    waiting_ &= ~group;
    warp_.unblock(group);
  }

  /// Each place has its own registers, so the operands are gathered in common ones.
  void run_staged(const Step& model, LaneMask group) {
    Step staged = model;
    std::size_t position = 0;
    for (Values* values : {&staged.results, &staged.sources}) {
      for (Value& value : *values) {
        value = block_.program.staging[3 * position++ + static_cast<std::size_t>(block_.program.values[value].width)];
      }
    }
    Slots slots;
    bind_slots(staged, block_.program, slots);
    for (const unsigned lane : SetBits{group}) copy(staged.sources, positions_[lane].step->sources, lane);
    run_unguarded(block_, staged, block_.threads_of(index_, group));
    for (const unsigned lane : SetBits{group}) copy(positions_[lane].step->results, staged.results, lane);
  }

  void copy(const Values& to, const Values& from, unsigned lane) {
    const std::vector<ValueInfo>& values = block_.program.values;
    Step step = *positions_[lane].step;
    step.guard = no_value;
    step.kind = Step::Kind::copy;
    step.flow = Flow::move;
    step.data_sources = 1;
    for (std::size_t position = 0; position < to.size(); ++position) {
      step.results = {to[position]};
      step.sources = {from[position]};
      const Binding binding = moves::convert(values[to[position]].width, values[from[position]].width, false);
      step.handler = binding.handler;
      step.mode = binding.mode;
      step.keep_idle_lanes = true;
      Slots slots;
      bind_slots(step, block_.program, slots);
      run_unguarded(block_, step, block_.threads_of(index_, LaneMask{1} << lane));
    }
  }

  Block& block_;
  unsigned index_;
  Warp& warp_;
  LaneMask waiting_ = 0;
  std::array<ThreadPosition, 64> positions_;
  std::array<LaneMask, 64> names_;
};

bool is_one_whole_group(const Block& block, const Step& step, unsigned warp, LaneMask lanes) {
  const LaneMask to_check =
      step.in[step.sources.size() - 1].step == 0 && block.warp_size <= chunk_lanes ? lanes & -lanes : lanes;
  for (const unsigned lane : SetBits{to_check}) {
    if ((block.member_mask(step, block.first_thread(warp) + lane) & block.warps[warp].live()) != lanes) return false;
  }
  return true;
}

}  // namespace

bool sync_lanes(Block& block, Pc pc, const ThreadSet& threads) {
  const Step& step = block.program.segments[pc].last;
  ThreadSet whole;
  bool undisturbed = true;
  block.for_each_warp(threads, [&](unsigned index, LaneMask lanes) {
    if (is_one_whole_group(block, step, index, lanes)) return block.add_lanes(whole, index, lanes);
    Warp& warp = block.warps[index];
    const LaneMask blocked_before = warp.blocked();
    warp.block(lanes, pc);
    WarpSync sync(block, index);
    sync.check_masks(lanes);
    sync.run_whole_groups();
    undisturbed &= warp.blocked() == blocked_before;
  });
  if (!whole.empty()) run_unguarded(block, step, whole);
  return undisturbed;
}

void release_whole_groups(Block& block, unsigned warp) { WarpSync(block, warp).run_whole_groups(); }

}  // namespace warpsim::sim
