#include "sim/exec/sync/async.h"

#include "sim/exec/lanewise.h"
#include "sim/exec/memory/access.h"

namespace warpsim::sim::async {
namespace {

/// The bytes of an mbarrier object, and the state that an arrival gives back.
struct MemoryBarrier {
  static constexpr std::uint32_t most = (1U << 20) - 1;

  std::uint64_t pending : 20;
  std::uint64_t expected : 20;
  std::uint64_t phase : 1;
  std::int64_t bytes : 23;
};

bool add_bytes(MemoryBarrier& barrier, std::int64_t bytes) {
  const bool is_set_up = barrier.pending != 0 || barrier.expected != 0 || barrier.bytes != 0;
  if (!is_set_up || std::abs(barrier.bytes + bytes) > MemoryBarrier::most) return false;
  barrier.bytes += bytes;
  return true;
}

/// Applies the operation. The result is the instruction's, or none if the barrier cannot take it.
std::optional<std::uint64_t> apply(Operation operation, MemoryBarrier& barrier, std::uint64_t datum) {
  const auto before = std::bit_cast<std::uint64_t>(barrier);
  const auto count = static_cast<std::uint32_t>(datum);
  switch (operation) {
    case Operation::init:
      if (count == 0 || count > MemoryBarrier::most) return std::nullopt;
      [[fallthrough]];
    case Operation::invalidate:
      barrier = {count, count, 0, 0};
      return 0;
    case Operation::test_state:
      return std::bit_cast<MemoryBarrier>(datum).phase != barrier.phase;
    case Operation::test_parity:
      return (count & 1) != barrier.phase;
    case Operation::attach_copies:
      return 0;
    case Operation::expect_bytes:
    case Operation::complete_bytes:
      if (!add_bytes(barrier, operation == Operation::expect_bytes ? count : -std::int64_t{count})) return std::nullopt;
      break;
    case Operation::arrive_and_drop:
    case Operation::arrive:
      if (count > barrier.pending) return std::nullopt;
      if (operation == Operation::arrive_and_drop) barrier.expected -= count;
      barrier.pending -= count;
  }
  if (barrier.pending == 0 && barrier.bytes == 0) barrier = {barrier.expected, barrier.expected, barrier.phase ^ 1U, 0};
  return before;
}

void operate(const Access& access, Block& block) {
  const Step& step = access.step;
  const auto operation = static_cast<Operation>(step.mode);
  const bool keeps_history =
      (block.program.has_async_work || block.program.reaches_peers) && operation < Operation::test_state;
  access.threads.for_each([&](unsigned thread) {
    auto& barrier = *reinterpret_cast<MemoryBarrier*>(access.bytes(thread));
    const unsigned phase = barrier.phase;
    const std::uint64_t datum = block.source(step, AccessForm::first_data, thread);
    const std::optional<std::uint64_t> result = apply(operation, barrier, datum);
    if (!result || access.region.space != isa::Space::shared) {
      Finding fault = block.finding(FindingKind::trap, Cause::invalid_barrier, {block.site(step, thread)});
      fault.number = datum;
      block.stop(std::move(fault));
    }
    if (!step.results.empty()) block.set_result(step, 0, thread, *result);
    if (operation >= Operation::test_state ? *result == 0 : barrier.phase == phase) access.failed.insert(thread);
    if (!keeps_history) return;
    if (operation <= Operation::invalidate) return block.cluster.note_setup(access.address(thread));
    block.cluster.note_supply(access.address(thread), {&step, block.user_call, thread}, block.index,
                              barrier.phase != phase);
  });
}

AccessForm::Role role_of(const isa::Instruction& instruction, Operation operation) {
  using Role = AccessForm::Role;
  if (operation >= Operation::test_state) return Role::barrier_test;
  if (operation <= Operation::invalidate) return Role::barrier_setup;
  if (operation == Operation::expect_bytes) return Role::barrier_expect;
  if (operation == Operation::complete_bytes) return Role::barrier_complete;
  return instruction.is(Op::cp_async_mbarrier_arrive) ? Role::barrier_track : Role::barrier_arrive;
}

std::uint32_t pending_of(std::uint64_t state) { return std::bit_cast<MemoryBarrier>(state).pending; }

void load_byte(const Access& access, Block& block) {
  const unsigned position = access.step.mode;
  access.threads.for_each([&](unsigned thread) {
    auto* words = access.step.in[AccessForm::first_data + 1 + position / 4].in<std::uint32_t>(block.registers(),
                                                                                              thread / chunk_lanes);
    words[thread % chunk_lanes] |= std::to_integer<std::uint32_t>(*access.bytes(thread)) << 8 * (position % 4);
  });
}

}  // namespace

void commit_copies(const Operands& /*operands*/, const ThreadSet& threads, std::byte* /*registers*/, Block& block) {
  block.notify(&Monitor::on_copies_committed, threads);
}

void await_copies(const Operands& operands, const ThreadSet& threads, std::byte* /*registers*/, Block& block) {
  block.notify(&Monitor::on_copies_awaited, threads, operands.mode);
}

void load_short_source(const Operands& operands, const ThreadSet& threads, std::byte* registers, Block& block) {
  const auto& whole = static_cast<const Step&>(operands);
  const std::uint32_t size = 4 * whole.results.size();
  for (std::uint32_t position = 0; position < size; ++position) {
    ThreadSet reading;
    for (const unsigned chunk : threads.chunks()) {
      const ChunkReader<std::uint32_t> extent(whole.in[AccessForm::first_data], registers, chunk);
      reading.put(chunk, threads.masks[chunk] & lanes_where([&](unsigned lane) {
                           return position < extent[lane] && extent[lane] < size;
                         }));
    }
    if (reading.empty()) return;
    Step byte = whole;
    byte.results.clear();
    byte.mode = position;
    byte.access.offset += position;
    access_lane_by_lane(byte, reading, block, notify_and_move<load_byte>);
  }
}

std::pair<Binding, AccessForm> bind_memory_barrier(const isa::Instruction& instruction, Operation operation) {
  const AccessForm form{.space = instruction.space(),
                        .action = operation >= Operation::test_state ? Action::reads : Action::updates_atomically,
                        .element_bytes = sizeof(MemoryBarrier),
                        .strength = AccessForm::Strength::atomic,
                        .role = role_of(instruction, operation)};
  return {{access_memory<operate>, static_cast<std::uint32_t>(operation)}, form};
}

Arrivals arrivals_at(const std::byte* barrier) {
  const auto& state = *reinterpret_cast<const MemoryBarrier*>(barrier);
  return {static_cast<std::uint32_t>(state.pending), static_cast<std::uint32_t>(state.expected),
          static_cast<std::uint32_t>(state.phase), static_cast<std::int32_t>(state.bytes)};
}

void complete_in_blocks(const Operands& operands, const ThreadSet& threads, std::byte* registers, Block& block) {
  const auto& step = static_cast<const Step&>(operands);
  threads.for_each([&](unsigned thread) {
    ThreadSet alone;
    alone.insert(thread);
    for (const unsigned rank : SetBits{block.source(step, AccessForm::first_data + 1, thread) & 0xffff}) {
      const Address at = address::with_rank(address_in(step, registers, thread), rank);
      const Located found = locate_checked(step, thread, block, isa::Space::shared, at, sizeof(MemoryBarrier));
      notify_and_move<operate>(Access::of_one(step, step.access, *found.region, alone, found.offset), block);
    }
  });
}

Binding pending_count() { return lane_by_lane<pending_of>(); }

}  // namespace warpsim::sim::async
