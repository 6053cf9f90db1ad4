#include "sim/check/race_oracle.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace warpsim::test {

void RaceOracle::Clock::join(const Clock& other) {
  for (std::size_t index = 0; index < times.size(); ++index) times[index] = std::max(times[index], other.times[index]);
  for (const auto& [key, time] : other.flag_writes) flag_writes[key] = std::max(flag_writes[key], time);
}

void RaceOracle::on_instruction(const sim::WarpEvent& event) {
  const unsigned first = event.block.index().x * block_size + event.warp * 32;
  std::vector<unsigned> lanes;
  for (unsigned lane = 0; lane < 32; ++lane) {
    if ((event.executed >> lane & 1) != 0) lanes.push_back(first + lane);
  }
  if (event.instruction.is("bar.warp.sync")) {
    // Under the independent model, the lanes may get here at different times.
    const auto members = static_cast<std::uint32_t>(event.instruction.operands[0].value);
    std::vector<unsigned>& waiting = warp_syncs_[{first, members}];
    waiting.insert(waiting.end(), lanes.begin(), lanes.end());
    if (std::ssize(waiting) == std::popcount(members)) synchronise(std::exchange(waiting, {}));
    return;
  }
  if (event.instruction.category() == isa::Category::compute) return;
  for (const unsigned thread : lanes) run(event, thread);
}

void RaceOracle::run(const sim::WarpEvent& event, unsigned thread) {
  const isa::Instruction& instruction = event.instruction;
  const unsigned block = thread / block_size;
  Thread& own = threads_[thread];
  if (instruction.category() == isa::Category::fence && !instruction.has("acquire")) {
    own.fenced_for_block = own.known;
    if (!instruction.has("cta")) own.fenced_for_device = own.known;
  } else if (instruction.category() == isa::Category::barrier) {
    barriers_[{block, instruction.operands[0].value}].join(own.known);
  } else if (instruction.is("cp.async.wait_all")) {
    own.known.times[threads + thread] = time_;
  } else if (instruction.mnemonic->name.find("mbarrier") != std::string::npos) {
    Phases& barrier = phases_[{block, event.accesses[0].addresses[thread % 32]}];
    if (instruction.is("mbarrier.init")) barrier = {.expected = static_cast<unsigned>(instruction.operands[1].value)};
    if (instruction.is("cp.async.mbarrier.arrive")) barrier.current.times[threads + thread] = time_;
    if (instruction.mnemonic->name.ends_with("arrive")) barrier.current.join(own.known);
    if (instruction.is("mbarrier.arrive") && ++barrier.arrivals % barrier.expected == 0)
      barrier.completed = barrier.current;
    if (instruction.is("mbarrier.test_wait") &&
        event.block.read_register(event.code.function, instruction.operands[0].index, thread % block_size) != 0)
      own.known.join(barrier.completed);
  } else {
    for (const sim::LaneAccesses& made : event.accesses) access(thread, instruction, made);
  }
}

void RaceOracle::on_barrier_release(const sim::BlockView& block, unsigned barrier,
                                    std::span<const sim::LaneMask> lanes) {
  const Clock arrived = std::exchange(barriers_[{block.index().x, barrier}], {});
  std::vector<unsigned> waiters;
  for (unsigned thread = 0; thread < block_size; ++thread) {
    if ((lanes[thread / 32] >> thread % 32 & 1) != 0) waiters.push_back(block.index().x * block_size + thread);
  }
  threads_[waiters.front()].known.join(arrived);
  synchronise(waiters);
}

// Fences spread too, so that one thread can announce what all have fenced.
void RaceOracle::synchronise(const std::vector<unsigned>& group) {
  Thread common;
  for (const unsigned thread : group) {
    common.known.join(threads_[thread].known);
    common.fenced_for_block.join(threads_[thread].fenced_for_block);
    common.fenced_for_device.join(threads_[thread].fenced_for_device);
  }
  for (const unsigned thread : group) threads_[thread] = common;
}

void RaceOracle::access(unsigned thread, const isa::Instruction& instruction, const sim::LaneAccesses& made) {
  const sim::Address address = made.addresses[thread % 32];
  const isa::Space space = sim::space_of(address);
  if (space != isa::Space::shared && space != isa::Space::global) return;
  const bool is_atomic = instruction.is("atom") || instruction.is("red") || instruction.has("relaxed") ||
                         instruction.has("release") || instruction.has("acquire");
  const Access now{.agent = instruction.is("cp.async") ? threads + thread : thread,
                   .time = threads_[thread].known.times[thread] = ++time_,
                   .line = instruction.line,
                   .writes = made.action != sim::Action::reads,
                   .is_strong = is_atomic || instruction.has("volatile"),
                   .is_atomic = is_atomic,
                   .block_scope = instruction.has("cta")};
  const unsigned owner = space == isa::Space::shared ? thread / block_size : blocks;
  for (sim::Address byte = address; byte < address + made.bytes; ++byte)
    compare(now, threads_[thread].known, {owner, byte}, instruction.has("nc"));
  for (sim::Address byte = address; now.is_strong && byte < address + made.bytes; ++byte)
    pass_through(flags_[{owner, byte}], thread, instruction, now, {owner, byte});
}

void RaceOracle::compare(const Access& now, const Clock& known, Place place, bool is_read_only) {
  for (const Access& earlier : history_[place]) {
    const bool same_block = earlier.agent % threads / block_size == now.agent % threads / block_size;
    const bool in_scope = same_block || !(earlier.block_scope || now.block_scope);
    if (!(earlier.writes || now.writes) || (earlier.is_atomic && now.is_atomic && in_scope)) continue;
    const auto seen = known.flag_writes.find({earlier.agent, place.second / 4});
    const bool is_ordered =
        earlier.time <= known.times[earlier.agent] ||
        (earlier.is_strong && earlier.writes && seen != known.flag_writes.end() && earlier.time <= seen->second);
    if (!is_ordered) races.insert(std::minmax(earlier.line, now.line));
    if (is_ordered && is_read_only) stale_reads.insert(std::minmax(earlier.line, now.line));
  }
  history_[place].push_back(now);
}

void RaceOracle::pass_through(Flag& flag, unsigned thread, const isa::Instruction& instruction, const Access& now,
                              Place place) {
  Thread& own = threads_[thread];
  const bool is_wide = place.first == blocks && !now.block_scope;
  Clock& to_block = flag.to_block[thread / block_size];
  if (instruction.is("ld") || instruction.is("atom")) {
    own.known.join(to_block);
    if (is_wide) own.known.join(flag.to_device);
  } else if (instruction.is("st") && flag.last_writer != thread) {
    flag = {};
  }
  const auto release = [&](Clock& into, const Clock& fenced) {
    if (fenced == Clock{}) return;
    into.join(fenced);
    into.flag_writes[{thread, place.second / 4}] = now.time;
    flag.last_writer = thread;
  };
  if (!now.writes) return;
  release(to_block, instruction.has("release") ? own.known : own.fenced_for_block);
  if (is_wide) release(flag.to_device, instruction.has("release") ? own.known : own.fenced_for_device);
}

}  // namespace warpsim::test
