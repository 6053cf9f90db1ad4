#include "sim/check/race/race_judge.h"

#include <cstring>
#include "sim/block/stores.h"

namespace warpsim::sim {
namespace {

using Strength = AccessForm::Strength;

bool stores_operand(const AccessForm& form) {
  return form.role != AccessForm::Role::bulk && (form.action == Action::writes || form.exchanges);
}

/// A flag with a fence on each side. Lanes in lockstep also compare neighbouring elements between fences, so between
/// them only a loop that waits is taken for one.
bool are_fenced_flag(const AccessForm& read, const AccessForm& write, bool in_lockstep) {
  return write.idiom.sets_flag && (in_lockstep ? read.idiom.polls_flag : read.idiom.reads_flag);
}

bool is_probe_of(const AccessForm& load, const AccessForm& other) {
  return (load.idiom.probes_for_swap && other.strength == Strength::atomic) ||
         (load.idiom.leads_to_swap && other.idiom.follows_load);
}

std::pair<FindingKind, Severity> verdict_for(Cause cause, const LaunchContext& context) {
  switch (cause) {
    case Cause::lockstep: {
      const bool is_tolerated = context.model == Model::stack || context.options.tolerates_lockstep;
      return {FindingKind::lockstep_race, is_tolerated ? Severity::warning : Severity::error};
    }
    case Cause::same_value:
    case Cause::volatile_only:
    case Cause::swap_probe:
      return {FindingKind::race, Severity::warning};
    case Cause::read_only_path:
      return {FindingKind::stale_read, Severity::error};
    case Cause::unfenced_lock:
    case Cause::unfenced_flag:
    case Cause::incoherent_read:
      return {FindingKind::stale_read, Severity::warning};
    default:
      return {FindingKind::race, Severity::error};
  }
}

}  // namespace

/// The scope of each includes the other's thread. `block` is that of the earlier.
bool RaceJudge::are_in_scope(const AccessForm& earlier, std::uint64_t block, const AccessForm& now) const {
  const isa::Scope narrower = std::min(earlier.scope, now.scope);
  if (block == block_.index || narrower >= isa::Scope::device) return true;
  const ClusterGrid& clusters = block_.context.clusters;
  return narrower == isa::Scope::cluster && clusters.cluster_index(block) == clusters.cluster_index(block_.index);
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

bool RaceJudge::is_settled(Stamp earlier, isa::Space space) const {
  const std::uint64_t block = stamps_.block(earlier), time = stamps_.time(earlier);
  if (block == block_.index) return time <= order_.write_floor(space);
  return !block_.context.launch.is_shader && !flags_.has_unfenced_lock() && order_.follows_block(block, time);
}

bool RaceJudge::judge(const Visit& earlier, const Visit& current, const Access& access, std::int64_t word_offset) {
  const AccessForm &before = stamps_.step(earlier.stamp).access, &now = access.form();
  const bool is_own = ((earlier.stamp ^ current.stamp) & stamps_.who()) == 0 && earlier.lanes == current.lanes &&
                      (current.lanes & (current.lanes - 1)) == 0;
  if (is_own && !now.is_read_only) return true;
  const bool both_atomic = before.strength == Strength::atomic && now.strength == Strength::atomic &&
                           before.role != AccessForm::Role::barrier_setup;
  if (both_atomic && are_in_scope(before, stamps_.block(earlier.stamp), now)) return false;

  const Moment moment = moment_of(earlier.stamp, access.region, word_offset);
  bool are_ordered = true;
  for (const unsigned lane : SetBits{current.lanes}) {
    const Conflict conflict{earlier.stamp, moment, current.stamp + stamps_.by_thread(lane), access, word_offset};
    const LaneMask racing = order_.unordered(moment, earlier.lanes, stamps_.thread(conflict.current));
    if (racing != 0) judge_unordered(conflict, racing);
    if (racing != earlier.lanes) judge_ordered(conflict, earlier.lanes & ~racing);
    are_ordered &= racing == 0;
  }
  return are_ordered;
}

void RaceJudge::judge_unordered(const Conflict& conflict, LaneMask lanes) {
  const Moment& moment = conflict.moment;
  const unsigned thread = stamps_.thread(conflict.current);
  bool in_lockstep = false;
  if (moment.block == block_.index && moment.warp == block_.warp_of(thread)) {
    if (gangs_.size() > 1 || !has_history_) update_histories();
    const LaneMask apart = lanes & ~histories_[moment.warp].companions(block_.lane_of(thread), moment.time);
    in_lockstep = apart == 0;
    if (!in_lockstep) lanes = apart;
  }
  const Stamp earlier = first_of(conflict, lanes);
  if (const std::optional<Cause> cause = cause_of_race(earlier, conflict, in_lockstep))
    report(*cause, earlier, conflict.current, conflict);
}

/// Order alone does not make a write visible: a cache may still hold what was there before.
void RaceJudge::judge_ordered(const Conflict& conflict, LaneMask lanes) {
  const Moment& moment = conflict.moment;
  const AccessForm& now = conflict.access.form();
  const unsigned thread = stamps_.thread(conflict.current);
  const auto report_stale = [&](Cause cause, LaneMask of) {
    report(cause, first_of(conflict, of), conflict.current, conflict);
  };
  if (now.is_read_only) return report_stale(Cause::read_only_path, lanes);
  if (block_.context.launch.is_shader && moment.block != block_.index && !now.writes() &&
      now.strength == Strength::plain) {
    return report_stale(Cause::incoherent_read, lanes);
  }

  const bool holds_lock = !flags_.locks().of(thread).empty();
  const bool is_lock = holds_lock || !block_.context.options.checks.acquire;
  if (order_.awaits_fence(thread) && (is_lock || now.action != Action::writes) && !now.idiom.reads_flag) {
    if (const LaneMask stale = order_.unordered(moment, lanes, thread, HappensBefore::Using::only_fenced); stale != 0)
      return report_stale(is_lock ? Cause::unfenced_lock : Cause::unfenced_flag, stale);
  }
  if (!holds_lock || !flags_.has_unfenced_lock() || (moment.block == block_.index && moment.time <= order_.floor()))
    return;
  if (moment.block == block_.index && moment.warp == block_.warp_of(thread))
    lanes &= ~(LaneMask{1} << block_.lane_of(thread));
  // Had the two taken the lock in the other order, the earlier access would have been the stale one.
  if (const LaneMask unfenced = flags_.unfenced_under_lock(moment, lanes, thread); unfenced != 0)
    report(Cause::unfenced_lock, conflict.current, first_of(conflict, unfenced), conflict);
}

bool RaceJudge::writes_same_value(Stamp earlier, const Conflict& conflict) const {
  const Access& access = conflict.access;
  if (!stores_operand(stamps_.step(earlier).access) || !stores_operand(access.form())) return false;
  const unsigned thread = stamps_.thread(conflict.current);
  const auto ours = stored_bytes(block_, access.step, thread);
  // Another lane of this very store has not reached memory yet.
  if (conflict.moment.block == block_.index && conflict.moment.time == stamps_.time(conflict.current) &&
      &stamps_.step(earlier) == &access.step) {
    return std::memcmp(ours.data(), stored_bytes(block_, access.step, stamps_.thread(earlier)).data(),
                       access.form().bytes()) == 0;
  }
  for (const unsigned byte : SetBits{earlier & conflict.current & Stamps::bytes}) {
    const std::int64_t offset = conflict.word_offset + byte;
    if (access.region.bytes[offset] != ours[offset - access.offset(thread)]) return false;
  }
  return true;
}

/// None for unordered accesses that are meant to be.
std::optional<Cause> RaceJudge::cause_of_race(Stamp earlier, const Conflict& conflict, bool in_lockstep) const {
  const Moment& moment = conflict.moment;
  const AccessForm &before = stamps_.step(earlier).access, &now = conflict.access.form();
  const bool same_block = moment.block == block_.index;
  const bool same_warp = same_block && moment.warp == block_.warp_of(stamps_.thread(conflict.current));
  const bool both_strong = before.strength != Strength::plain && now.strength != Strength::plain;

  if (before.role == AccessForm::Role::barrier_setup) return in_lockstep ? Cause::lockstep : Cause::barrier_setup;
  if (both_strong && !are_in_scope(before, moment.block, now)) return Cause::narrow_scope;
  if (are_fenced_flag(before, now, in_lockstep) || are_fenced_flag(now, before, in_lockstep)) return std::nullopt;
  if (writes_same_value(earlier, conflict)) return Cause::same_value;
  if (is_probe_of(before, now) || is_probe_of(now, before)) return Cause::swap_probe;
  if (same_block && moment.time <= order_.floor() && !both_strong) return Cause::unnamed_memory;
  if (same_warp && moment.time == stamps_.time(conflict.current)) return Cause::one_instruction;
  if (same_warp) return in_lockstep ? Cause::lockstep : Cause::branch_sides;
  if (both_strong) return Cause::volatile_only;
  return same_block ? Cause::no_barrier : Cause::different_blocks;
}

void RaceJudge::report_copy_in_flight(Stamp copy, Stamp current, const Access& access, unsigned thread) {
  report((copy & Stamps::writes) != 0 ? Cause::async_copy : Cause::async_source, copy,
         current + stamps_.by_thread(thread), access.region, static_cast<std::int64_t>(access.offset(thread)),
         access.form().bytes());
}

void RaceJudge::report(Cause cause, Stamp first, Stamp second, const Conflict& conflict) {
  report(cause, first, second, conflict.access.region,
         conflict.word_offset + std::countr_zero(first & second & Stamps::bytes), conflict.access.form().bytes());
}

Site RaceJudge::site_of(Stamp stamp) const {
  Site site =
      block_.site(stamps_.step(stamp).code, stamps_.thread(stamp), stamps_.user_call(stamp), stamps_.block(stamp));
  site.action = stamps_.step(stamp).access.action;
  return site;
}

void RaceJudge::report(Cause cause, Stamp first, Stamp second, const Region& region, std::int64_t offset,
                       unsigned bytes) {
  const Stamp place = stamps_.what() & ~Stamps::bytes;
  findings_.report({cause, first & place, second & place}, 1, [&] {
    const auto [kind, severity] = verdict_for(cause, block_.context);
    Finding finding = block_.finding(kind, cause, {site_of(first), site_of(second)}, severity);
    finding.place =
        place_in(region, offset, bytes,
                 std::min(stamps_.step(first).access.element_bytes, stamps_.step(second).access.element_bytes));
    return finding;
  });
}

}  // namespace warpsim::sim
