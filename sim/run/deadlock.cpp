#include "sim/run/deadlock.h"

#include "sim/run/warp_state.h"

namespace warpsim::sim {
namespace {

constexpr std::size_t most_warps_shown = 64;

void add_site(Finding& finding, Site site, Action action) {
  site.action = action;
  const auto on_same_line = [&](const Site& other) {
    return other.source.line == site.source.line && other.source.file == site.source.file;
  };
  if (std::ranges::none_of(finding.sites, on_same_line)) finding.sites.push_back(std::move(site));
}

void cite_starved_lanes(Finding& finding, const Block& block, unsigned index) {
  const Warp& warp = block.warps[index];
  LaneMask seen = warp.blocked() | warp.top().mask;
  for (auto path = warp.paths().rbegin(); path != warp.paths().rend(); seen |= path++->mask) {
    const Segment& segment = block.program.segments[path->pc];
    if ((path->mask & ~seen) == 0 || (segment.exit == Segment::Exit::exit && segment.instructions == 1)) continue;
    const unsigned thread = block.first_thread(index) + std::countr_zero(path->mask & ~seen);
    add_site(finding, block.site(segment.start, thread, path->frame.user_call, block.index), Action::waits);
  }
}

/// Null unless all that the block polls are mbarriers.
const PhaseWait* sole_phase_wait(const Reads& reads) {
  const auto tests_barrier = [](const ThreadPosition& poll) {
    return poll.step->access.role == AccessForm::Role::barrier_test;
  };
  return reads.phase_wait && std::ranges::all_of(reads.polls, tests_barrier) ? &*reads.phase_wait : nullptr;
}

/// Adds what the mbarrier has had so far, and from where.
void explain_phase(Finding& finding, const Block& block, const PhaseWait& wait) {
  finding.cause = Cause::stuck_phase;
  finding.place = wait.barrier;
  finding.number = wait.arrivals.pending;
  finding.sites.front().mask = wait.arrivals.expected;
  const Cluster::BarrierHistory* const history = block.cluster.history_of(wait.address);
  if (history == nullptr) return;
  finding.operands = {std::to_string(history->phases), std::to_string(wait.arrivals.bytes)};
  for (const auto& [position, index] : history->suppliers)
    add_site(finding, block.site(position.step->code, position.thread, position.user_call, index),
             Action::updates_atomically);
}

}  // namespace

Finding describe_deadlock(std::span<const StuckBlock> blocks, std::uint64_t unstarted) {
  const Block& first = blocks.front().interpreter().block();
  Finding finding = first.finding(FindingKind::deadlock, Cause::all_waiting, {});
  // In a cluster, the first block may only wait for a peer that is stuck at an mbarrier.
  const auto at_phase = std::ranges::find_if(blocks, [&](const StuckBlock& stuck) {
    return &stuck.interpreter().block().cluster == &first.cluster && sole_phase_wait(stuck.reads) != nullptr;
  });
  const PhaseWait* const phase_wait = at_phase != blocks.end() ? sole_phase_wait(at_phase->reads) : nullptr;
  if (phase_wait != nullptr)
    add_site(finding, at_phase->interpreter().block().site(phase_wait->position), Action::spins);
  bool spins = false, starves = false, waits_for_grid = false;
  std::unordered_set<std::uint64_t> cited;
  for (const StuckBlock& stuck : blocks) {
    const Block& block = stuck.interpreter().block();
    const auto cite = [&](const ThreadPosition& position, Action action) {
      if (position.step != nullptr && cited.insert(position.key()).second)
        add_site(finding, block.site(position), action);
    };
    waits_for_grid |= !stuck.reads.global.empty() && !stuck.reads.polls.empty();
    for (const ThreadPosition& poll : stuck.reads.polls) cite(poll, Action::spins);
    for (unsigned index = 0; index < block.warps.size(); ++index) {
      const Warp& warp = block.warps[index];
      if (warp.live() == 0) continue;
      spins |= warp.can_run();
      starves |= warp.has_other_paths() && block.context.model == Model::stack;
      if (warp.can_run()) cite(stuck.interpreter().last_loop(index), Action::spins);
      for (const Wait& wait : warp.waits()) {
        const unsigned thread = block.first_thread(index) + std::countr_zero(wait.lanes);
        cite({&block.program.segments[wait.segment].last, wait.frame.user_call, thread}, Action::waits);
      }
      if (finding.stuck_warps++ >= most_warps_shown) continue;
      finding.warps.push_back(describe_warp(block, stuck.interpreter().barriers(), index));
      if (warp.has_other_paths() && block.context.model == Model::stack) cite_starved_lanes(finding, block, index);
    }
  }
  if (spins) finding.cause = waits_for_grid && unstarted != 0 ? Cause::not_resident : Cause::endless_spin;
  finding.number = unstarted;
  if (phase_wait != nullptr) explain_phase(finding, first, *phase_wait);
  // With no lanes that only the stack holds back, both models do the same from here.
  if (!starves) finding.other_model_finishes = false;
  return finding;
}

std::optional<bool> finishes_independently(std::span<const StuckBlock> blocks, const RepetitionProbe& probe) {
  using Outcome = Interpreter::Outcome;
  constexpr std::uint64_t slice = 1 << 13, most_lane_work = std::uint64_t{1} << 27, probe_rounds = 64;
  constexpr std::uint64_t long_time = 0x3456789abc;  // Minutes, and its low bits vary too.
  LaunchContext& context = blocks.front().interpreter().block().context;
  context.is_trial = true;
  context.model = Model::independent;
  std::deque<Suspect*> running;
  for (const StuckBlock& stuck : blocks) {
    running.push_back(stuck.suspect);
    stuck.interpreter().block().monitors.clear();
    stuck.interpreter().block().watch_steps = false;
  }
  // One journal serves all the blocks, since they run one at a time.
  Journal journal(running.front()->interpreter.block());
  for (Suspect* other : running) other->interpreter.block().monitors = {&journal};

  std::optional<bool> finishes;
  std::size_t stuck_in_a_row = 0;
  for (std::uint64_t lane_work = 0; !finishes && lane_work < most_lane_work;) {
    Suspect& suspect = *running.front();
    Interpreter& interpreter = suspect.interpreter;
    lane_work += slice * interpreter.block().live_count;
    RepetitionProbe::Verdict verdict{interpreter.run(slice)};
    if (verdict.outcome == Outcome::paused) verdict = probe.run(suspect, std::max(probe_rounds, 8 * suspect.period));
    if (verdict.repeats && probe.reads_clock()) verdict = probe.leap(suspect, long_time);
    stuck_in_a_row = verdict.repeats ? stuck_in_a_row + 1 : 0;
    if (verdict.repeats) running.push_back(&suspect);
    if (verdict.repeats || verdict.outcome == Outcome::finished) running.pop_front();
    if (running.empty()) finishes = true;
    if (stuck_in_a_row > 2 * running.size() || verdict.outcome == Outcome::all_waiting) finishes = false;
    if (verdict.outcome == Outcome::stopped) break;
  }
  journal.undo();
  for (const StuckBlock& stuck : blocks) stuck.interpreter().block().monitors.clear();
  context.is_trial = false;
  return finishes;
}

}  // namespace warpsim::sim
