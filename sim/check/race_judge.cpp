#include "sim/check/race_judge.h"

#include <cstring>

namespace warpsim::sim {

using Strength = AccessForm::Strength;

std::array<std::byte, 64> stored_bytes(const Block& block, const Step& step, unsigned thread) {
  std::array<std::byte, 64> bytes{};
  for (unsigned element = 0; element < step.access.elements; ++element) {
    const std::uint64_t bits = block.source(step, AccessForm::first_data + element, thread);
    std::memcpy(&bytes[element * step.access.element_bytes], &bits, sizeof bits);
  }
  return bytes;
}

void RaceJudge::start_block() {
  clear_histories();
  gangs_.clear();
}

// Nothing before the barrier can race with what follows. The last gang may go on without being announced again.
void RaceJudge::pass_block_barrier() {
  clear_histories();
  if (gangs_.size() > 1) gangs_.erase(gangs_.begin(), gangs_.end() - 1);
}

void RaceJudge::clear_histories() {
  if (!std::exchange(has_history_, false)) return;
  for (LockstepHistory& history : histories_) history.reset();
}

void RaceJudge::note_gang(const ThreadSet& threads) {
  constexpr std::size_t most_gangs = 128;
  if (gangs_.size() == most_gangs) update_histories();
  gangs_.push_back({threads, order_.now()});
}

// The last gang stays, for pass_block_barrier. Entering it again changes nothing.
void RaceJudge::update_histories() {
  for (const Gang& gang : gangs_)
    block_.for_each_warp(gang.threads, [&](unsigned warp, LaneMask lanes) { histories_[warp].run(lanes, gang.since); });
  gangs_.erase(gangs_.begin(), gangs_.end() - 1);
  has_history_ = true;
}

Moment RaceJudge::moment_of(Stamp stamp) const {
  const AccessForm& form = step_of(stamp).access;
  return {layout_.block(stamp), layout_.time(stamp), block_.warp_of(layout_.thread(stamp)),
          form.writes() && form.strength != Strength::plain};
}

void RaceJudge::judge(const Visit& earlier, const Visit& current, const Access& access, std::int64_t word_offset) {
  const bool is_own = ((earlier.stamp ^ current.stamp) & layout_.who()) == 0 && earlier.lanes == current.lanes &&
                      (current.lanes & (current.lanes - 1)) == 0;
  if (is_own) return;
  const Moment moment = moment_of(earlier.stamp);
  const bool same_block = moment.block == layout_.block(current.stamp);
  const AccessForm &before = step_of(earlier.stamp).access, &now = access.form();
  const bool both_atomic = before.strength == Strength::atomic && now.strength == Strength::atomic;
  if (both_atomic && (same_block || !(before.block_scope || now.block_scope))) return;

  const unsigned first = layout_.thread(current.stamp);
  for (const unsigned lane : SetBits{current.lanes}) {
    LaneMask racing = order_.unordered(moment, earlier.lanes, first + lane);
    if (racing == 0) continue;
    bool in_lockstep = false;
    if (same_block && moment.warp == block_.warp_of(first)) {
      if (gangs_.size() > 1 || !has_history_) update_histories();
      const LaneMask apart = racing & ~histories_[moment.warp].companions(lane, moment.time);
      in_lockstep = apart == 0;
      if (!in_lockstep) racing = apart;
    }
    const Stamp theirs = earlier.stamp + layout_.by_thread(std::countr_zero(racing));
    const Stamp ours = current.stamp + layout_.by_thread(lane);
    report(cause_of(theirs, ours, in_lockstep, access, word_offset), theirs, ours, access,
           word_offset + std::countr_zero(theirs & ours & StampLayout::bytes));
  }
}

bool RaceJudge::writes_same_value(Stamp earlier, Stamp current, const Access& access, std::int64_t word_offset) const {
  if (step_of(earlier).access.action != Action::writes || access.form().action != Action::writes) return false;
  const unsigned thread = layout_.thread(current);
  const auto ours = stored_bytes(block_, access.step, thread);
  // Another lane of this very store has not reached memory yet.
  if (layout_.block(earlier) == layout_.block(current) && layout_.time(earlier) == layout_.time(current) &&
      &step_of(earlier) == &access.step) {
    return std::memcmp(ours.data(), stored_bytes(block_, access.step, layout_.thread(earlier)).data(),
                       access.form().bytes()) == 0;
  }
  for (const unsigned byte : SetBits{earlier & current & StampLayout::bytes}) {
    if (access.region.bytes[word_offset + byte] != ours[word_offset + byte - access.offset(thread)]) return false;
  }
  return true;
}

Cause RaceJudge::cause_of(Stamp earlier, Stamp current, bool in_lockstep, const Access& access,
                          std::int64_t word_offset) const {
  if (writes_same_value(earlier, current, access, word_offset)) return Cause::same_value;
  const bool same_block = layout_.block(earlier) == layout_.block(current);
  if (same_block && block_.warp_of(layout_.thread(earlier)) == block_.warp_of(layout_.thread(current))) {
    if (layout_.time(earlier) == layout_.time(current)) return Cause::one_instruction;
    return in_lockstep ? Cause::lockstep : Cause::branch_sides;
  }
  const Strength weaker = std::min(step_of(earlier).access.strength, access.form().strength);
  if (weaker != Strength::plain) return weaker == Strength::atomic ? Cause::narrow_scope : Cause::volatile_only;
  return same_block ? Cause::no_barrier : Cause::different_blocks;
}

void RaceJudge::report_copy_in_flight(Stamp copy, Stamp current, const Access& access, unsigned thread) {
  report(Cause::async_copy, copy, current + layout_.by_thread(thread), access,
         static_cast<std::int64_t>(access.offset(thread)));
}

void RaceJudge::report(Cause cause, Stamp earlier, Stamp current, const Access& access, std::int64_t offset) {
  const Stamp place = layout_.what() & ~StampLayout::bytes;
  block_.report({cause, earlier & place, current & place}, 1, [&] {
    const auto site_of = [&](Stamp stamp) {
      Site site =
          block_.site(step_of(stamp).code, layout_.thread(stamp), layout_.user_call(stamp), layout_.block(stamp));
      site.action = step_of(stamp).access.action;
      return site;
    };
    const bool is_lockstep = cause == Cause::lockstep;
    const bool is_warning =
        is_lockstep ? block_.context.model == Model::stack
                    : cause == Cause::same_value || cause == Cause::narrow_scope || cause == Cause::volatile_only;
    Finding finding =
        block_.finding(is_lockstep ? FindingKind::lockstep_race : FindingKind::race, cause,
                       {site_of(earlier), site_of(current)}, is_warning ? Severity::warning : Severity::error);
    const AccessForm& form = access.form();
    finding.place = place_in(access.region, offset, form.bytes(),
                             std::min(form.element_bytes, step_of(earlier).access.element_bytes));
    return finding;
  });
}

}  // namespace warpsim::sim
