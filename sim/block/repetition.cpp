#include "sim/block/repetition.h"

#include <cstring>

#include "sim/exec/effects.h"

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

void Journal::before_access(const Access& access) {
  flush();
  const AccessForm& form = access.form();
  const bool is_global = access.region.space == isa::Space::global;
  access.threads.for_each([&](unsigned thread) {
    for (std::byte* at = access.bytes(thread); at != access.bytes(thread) + form.bytes(); ++at) {
      if (form.writes()) last_write_.emplace_back(at, Original{*at, is_global});
      if (form.action != Action::writes && is_global) read.insert(at);
    }
  });
  const Stand stand{&access.step, block_.user_call, access.threads.first()};
  const auto is_same = [&](const Stand& other) {
    return other.step == stand.step && other.user_call == stand.user_call;
  };
  if (form.strength != AccessForm::Strength::plain && !access.step.results.empty() &&
      std::ranges::none_of(polls, is_same)) {
    polls.push_back(stand);
  }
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

RepetitionProbe::RepetitionProbe(const Program& program) {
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
      reads_clock_ |= step.handler == effects::read_clock;
      if (!step.is_pure()) follow(step);
      for (const Value result : step.results) writers[result].push_back(&step);
    }
  }
  while (!pending.empty()) {
    const Value value = pending.back();
    pending.pop_back();
    for (const Step* writer : writers[value]) follow(*writer);
    if (program.values[value].life == ValueInfo::Life::lasting) deciding_.push_back(program.values[value].slot);
  }
}

void RepetitionProbe::save_state(Interpreter& interpreter, std::vector<std::uint64_t>& state) const {
  const Block& block = interpreter.block();
  const auto pair = [](std::uint64_t a, std::uint64_t b) { return a << 32 | b; };
  state.clear();
  for (const Warp& warp : block.warps) {
    state.push_back(pair(warp.stack().size(), warp.waits().size()));
    for (const Path& path : warp.stack())
      state.insert(state.end(), {path.mask, pair(path.pc, path.rejoin), path.frame.call});
    for (const Wait& wait : warp.waits()) state.insert(state.end(), {wait.lanes, wait.segment});
  }
  interpreter.barriers().save_state(state);
  for (const Slot slot : deciding_) {
    const std::size_t start = state.size(), bytes = std::size_t{slot.step} * block.program.chunks;
    state.resize(start + (bytes + 7) / 8);
    std::memcpy(&state[start], block.registers() + slot.offset, bytes);
  }
}

// Brent's cycle search on the registers. Memory is dear to watch, so that waits until they repeat.
RepetitionProbe::Verdict RepetitionProbe::run(Interpreter& interpreter, std::uint64_t rounds) const {
  std::vector<std::uint64_t> checkpoint, now;
  std::optional<Journal> journal;
  for (std::uint64_t round = 1; round <= rounds; ++round) {
    if (const Outcome outcome = interpreter.run_slow_round(); outcome != Outcome::paused) return {outcome};
    save_state(interpreter, now);
    if (now == checkpoint && journal) {
      journal->flush();
      if (journal->is_as_at_start())
        return {Outcome::paused, true, std::move(journal->read), std::move(journal->polls)};
    } else if (now == checkpoint) {
      journal.emplace(interpreter.block());
    }
    if (std::has_single_bit(round) && now != checkpoint) {
      checkpoint = now;
      journal.reset();
    } else if (std::has_single_bit(round)) {
      journal.emplace(interpreter.block());
    }
  }
  return {};
}

Outcome RepetitionProbe::pass_time(Interpreter& interpreter) const {
  // A few laps at each leap, whose low bits vary too, since a kernel may keep only those.
  constexpr std::uint64_t last_leap = std::uint64_t{1} << 52;
  for (std::uint64_t leap = 1024; reads_clock_ && leap < last_leap; leap += leap / 3) {
    interpreter.block().clock += leap;
    if (const Outcome outcome = interpreter.run_slow_round(); outcome != Outcome::paused) return outcome;
  }
  return Outcome::paused;
}

}  // namespace warpsim::sim
