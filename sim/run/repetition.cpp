#include "sim/run/repetition.h"

#include <cstring>

namespace warpsim::sim {

using Outcome = Interpreter::Outcome;

// It goes first, because the race checker may write ahead of the store.
Journal::Journal(Block& block) : block_(block) {
  ++block.journals;
  block.monitors.insert(block.monitors.begin(), this);
}

Journal::~Journal() {
  std::erase(block_.monitors, this);
  --block_.journals;
}

void Journal::note(const Region& region, std::span<std::byte> bytes, const AccessForm& form) {
  const bool is_global =
      region.space == isa::Space::global || (region.space == isa::Space::shared && block_.cluster.size() > 1);
  for (std::byte& byte : bytes) {
    if (form.writes()) last_write_.emplace_back(&byte, Original{byte, is_global});
    if (form.action != Action::writes && is_global) reads.global.insert(&byte);
  }
}

void Journal::before_bulk_access(const BulkAccess& access) {
  flush();
  for (const Piece& piece : access.pieces)
    note(access.region, {access.region.bytes + piece.offset, piece.bytes}, access.step.access);
}

void Journal::before_access(const Access& access) {
  flush();
  const AccessForm& form = access.form();
  access.threads.for_each([&](unsigned thread) { note(access.region, {access.bytes(thread), form.bytes()}, form); });
  const ThreadPosition position{&access.step, block_.user_call, access.threads.first()};
  const auto is_same = [&](const ThreadPosition& other) {
    return other.step == position.step && other.user_call == position.user_call;
  };
  if (form.strength != AccessForm::Strength::plain && !access.step.results.empty() &&
      std::ranges::none_of(reads.polls, is_same)) {
    reads.polls.push_back(position);
  }
  reads.host = std::max(reads.host, host_poll_of(access));
}

void Journal::after_access(const Access& access) {
  if (access.form().role != AccessForm::Role::barrier_test || access.failed.empty()) return;
  const unsigned thread = access.failed.first(), size = access.form().bytes();
  const auto has_begun = [](async::Arrivals arrivals) {
    return arrivals.pending < arrivals.expected || arrivals.bytes != 0;
  };
  const async::Arrivals arrivals = async::arrivals_at(access.bytes(thread));
  if (reads.phase_wait && (has_begun(reads.phase_wait->arrivals) || !has_begun(arrivals))) return;
  reads.phase_wait = {{&access.step, block_.user_call, thread},
                      place_in(access.region, access.offset(thread), size, size),
                      arrivals,
                      access.address(thread)};
}

void Journal::flush() {
  for (const auto& [at, original] : last_write_) {
    if (*at == original.value) continue;
    originals_.try_emplace(at, original);
    if (original.is_global) changed.insert(at);
  }
  last_write_.clear();
}

bool Journal::is_as_at_start() const {
  return std::ranges::all_of(originals_, [](const auto& entry) { return *entry.first == entry.second.value; });
}

void Journal::undo() {
  flush();
  for (const auto& [at, original] : originals_) {
    if (original.is_global) *at = original.value;
  }
}

RepetitionProbe::RepetitionProbe(const Program& program) : clock_flow_(program) {
  std::vector<std::vector<const Step*>> writers(program.values.size());
  std::vector<bool> decides(program.values.size());
  std::vector<Value> pending;
  const auto follow = [&](const Step& step) {
    for_each_read(step, [&](Value value) {
      if (!decides[value]) pending.push_back(value);
      decides[value] = true;
    });
  };
  for (const Segment& segment : program.segments) {
    if (!segment.in_cycle && segment.start.function == program.kernel) continue;
    follow(segment.last);
    for (const Step& step : segment.steps) {
      if (!step.is_pure()) follow(step);
      for (const Value result : step.results) writers[result].push_back(&step);
    }
  }
  while (!pending.empty()) {
    const Value value = pending.back();
    pending.pop_back();
    for (const Step* writer : writers[value]) follow(*writer);
    if (program.values[value].life == ValueInfo::Life::lasting) deciding_.push_back(value);
  }
}

void RepetitionProbe::save_state(Interpreter& interpreter, std::vector<std::uint64_t>& state,
                                 const ClockWatch* watch) const {
  const Block& block = interpreter.block();
  const auto pair = [](std::uint64_t a, std::uint64_t b) { return a << 32 | b; };
  state.clear();
  for (const Warp& warp : block.warps) {
    state.push_back(pair(warp.paths().size(), warp.waits().size()));
    for (const Path& path : warp.paths())
      state.insert(state.end(), {path.mask, pair(path.pc, path.rejoin), path.frame.call});
    for (const Wait& wait : warp.waits()) state.insert(state.end(), {wait.lanes, wait.segment});
  }
  interpreter.barriers().save_state(state);
  for (const Value value : deciding_) {
    if (watch != nullptr && watch->is_timed(value)) continue;
    const Slot slot = block.program.values[value].slot;
    const std::size_t start = state.size(), bytes = std::size_t{slot.step} * block.program.chunks;
    state.resize(start + (bytes + 7) / 8);
    std::memcpy(&state[start], block.registers() + slot.offset, bytes);
  }
}

Outcome RepetitionProbe::run_round(Suspect& suspect) const {
  const Outcome outcome = suspect.interpreter.run_slow_round();
  if (suspect.clock_watch && outcome == Outcome::paused) {
    std::vector<std::uint64_t> state;
    save_state(suspect.interpreter, state, suspect.clock_watch.get());
    suspect.clock_watch->note_state(state);
  }
  return outcome;
}

RepetitionProbe::Verdict RepetitionProbe::run(Suspect& suspect, std::uint64_t rounds) const {
  if (!reads_clock()) return seek_cycle(suspect, rounds);
  if (!suspect.clock_watch) suspect.clock_watch = std::make_unique<ClockWatch>(clock_flow_);
  const ClockWatch::Attachment attachment(*suspect.clock_watch, suspect.interpreter.block());
  // The clock is stopped only for a block that brings no news, so that a loop which times its work never sees that.
  for (std::uint64_t round = 0; round < rounds; ++round) {
    const std::uint64_t news = suspect.clock_watch->news();
    if (const Outcome outcome = run_round(suspect); outcome != Outcome::paused) return {outcome};
    if (suspect.clock_watch->news() != news) continue;
    suspect.interpreter.stop_clock(true);
    Verdict verdict = seek_cycle(suspect, rounds);
    suspect.interpreter.stop_clock(false);
    return verdict;
  }
  return {};
}

// Brent's cycle search on the registers. Memory is dear to watch, so that waits until they repeat.
RepetitionProbe::Verdict RepetitionProbe::seek_cycle(Suspect& suspect, std::uint64_t rounds) const {
  Interpreter& interpreter = suspect.interpreter;
  std::vector<std::uint64_t> checkpoint, now;
  std::optional<Journal> journal;
  std::uint64_t journal_start = 0;
  for (std::uint64_t round = 1; round <= rounds; ++round) {
    if (const Outcome outcome = run_round(suspect); outcome != Outcome::paused) return {outcome};
    save_state(interpreter, now);
    if (now == checkpoint && journal) {
      journal->flush();
      suspect.period = round - journal_start;
      if (journal->is_as_at_start()) return {Outcome::paused, true, std::move(journal->reads)};
    }
    if (now == checkpoint && (!journal || std::has_single_bit(round))) {
      journal.emplace(interpreter.block());
      journal_start = round;
    } else if (std::has_single_bit(round)) {
      checkpoint = now;
      journal.reset();
    }
  }
  return {};
}

RepetitionProbe::Verdict RepetitionProbe::confirm(Suspect& suspect) const {
  std::vector<std::uint64_t> before, after;
  save_state(suspect.interpreter, before);
  for (std::uint64_t round = 0; round < suspect.period; ++round) {
    if (const Outcome outcome = run_round(suspect); outcome != Outcome::paused) return {outcome};
  }
  save_state(suspect.interpreter, after);
  return {Outcome::paused, before == after};
}

RepetitionProbe::Verdict RepetitionProbe::leap(Suspect& suspect, std::uint64_t ticks) const {
  const ClockWatch::Attachment attachment(*suspect.clock_watch, suspect.interpreter.block());
  const std::uint64_t news = suspect.clock_watch->news();
  suspect.interpreter.block().clock += ticks;
  // One lap to read the clock, and one to act on that.
  for (std::uint64_t round = 0; round < 2 * suspect.period; ++round) {
    if (const Outcome outcome = run_round(suspect); outcome != Outcome::paused) return {outcome};
  }
  return {Outcome::paused, suspect.clock_watch->news() == news};
}

}  // namespace warpsim::sim
