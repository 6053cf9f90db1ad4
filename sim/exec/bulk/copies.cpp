#include "sim/exec/bulk/copies.h"

#include <fmt/core.h>

#include <atomic>

#include "sim/exec/memory/access.h"
#include "sim/exec/memory/atomic_math.h"

namespace warpsim::sim::bulk {
namespace {

using isa::Space;

CopyPlan plan_copy(const Step& step, unsigned thread, Block& block) {
  return step.instruction->is(Op::cp_async_bulk_tensor, Op::cp_reduce_tensor) ? plan_tensor_copy(step, thread, block)
                                                                              : plan_range_copy(step, thread, block);
}

/// A bit for each block that a copy into shared memory goes to.
std::uint32_t receivers(const Step& step, unsigned thread, Block& block, const Region& target) {
  const auto barrier = static_cast<std::uint32_t>(block.source(step, barrier_source, thread));
  if (!step.instruction->has(Modifier::multicast)) {
    if (block.program.reaches_peers && address::rank_of(barrier) != block.rank_of(target))
      effects::reject_operand(step, thread, block, "the mbarrier is not in the block that the data go to");
    return 1U << block.rank_of(target);
  }
  const std::uint32_t blocks = block.source(step, blocks_source, thread) & 0xffff;
  if (blocks >> block.cluster.size() != 0) {
    effects::reject_operand(
        step, thread, block,
        fmt::format("the mask {:#x} names blocks that a cluster of {} does not have", blocks, block.cluster.size()));
  }
  return blocks;
}

std::uint32_t barrier_in(const Step& step, unsigned thread, const Block& block, unsigned rank) {
  const Address barrier = block.source(step, barrier_source, thread);
  return block.program.reaches_peers ? address::with_rank(barrier, rank) : barrier;
}

/// An H100 rounds to the nearest even tf32 as it loads.
void round_to_tf32(std::byte* bytes, std::uint32_t count) {
  constexpr std::uint32_t last_place = 0x2000, infinity = 0x7f80'0000, nan = 0x7fff'e000;
  for (std::uint32_t& word : std::span(reinterpret_cast<std::uint32_t*>(bytes), count / 4)) {
    const bool is_nan = (word & 0x7fff'ffff) > infinity;
    word = is_nan ? nan : (word + last_place / 2 - 1 + (word / last_place & 1)) & -last_place;
  }
}

void fill(std::byte* bytes, std::uint32_t count, bool with_nan) {
  constexpr std::uint16_t nan_of_every_width = 0x7ff7;
  if (with_nan) {
    std::fill_n(reinterpret_cast<std::uint16_t*>(bytes), count / 2, nan_of_every_width);
  } else {
    std::memset(bytes, 0, count);
  }
}

void move(const CopyPlan& plan, const Region& target) {
  for (const Piece& piece : plan.pieces) {
    std::byte* const to = target.bytes + piece.offset;
    if (piece.from == Piece::filled) {
      fill(to, piece.bytes, plan.fills_with_nan);
      continue;
    }
    std::memmove(to, plan.source->bytes + piece.from, piece.bytes);
    if (plan.type == isa::Type::tf32 && target.space == Space::shared) round_to_tf32(to, piece.bytes);
  }
}

template <class T>
void reduce_elements(const CopyPlan& plan, const Region& target, AtomicUpdate next) {
  for (const Piece& piece : plan.pieces) {
    auto* const cells = reinterpret_cast<T*>(target.bytes + piece.offset);
    const auto* const terms = reinterpret_cast<const T*>(plan.source->bytes + piece.from);
    for (std::size_t index = 0; index < piece.bytes / sizeof(T); ++index) {
      const std::atomic_ref cell(cells[index]);
      for (T old = cell.load(); !cell.compare_exchange_weak(old, next(old, terms[index], 0));) continue;
    }
  }
}

/// A tensor's type comes from its map, so only the GPU can refuse it. It faults on these.
bool is_unfit(const isa::Instruction& reduction, isa::Type type) {
  if (!reduction.is(Op::cp_reduce_tensor) || isa::is_float(type)) return false;
  if (reduction.has(Modifier::inc) || reduction.has(Modifier::dec)) return type != isa::Type::u32;
  if (type == isa::Type::s64) return !reduction.has(Modifier::min) && !reduction.has(Modifier::max);
  return isa::bits_of(type) < 32;
}

void reduce(const Step& step, unsigned thread, Block& block, const CopyPlan& plan, const Region& target) {
  const isa::Type type = plan.type == isa::Type::tf32 ? isa::Type::f32 : plan.type;
  // It adds as `red` does in global memory, but mostly keeps f32 denormals, as that does in shared memory.
  const Space adder = type == isa::Type::f32 && !plan.flushes ? Space::shared : Space::global;
  const AtomicUpdate next = is_unfit(*step.instruction, type) ? nullptr : atomic_update(*step.instruction, type, adder);
  if (next == nullptr) {
    effects::reject_operand(step, thread, block,
                            fmt::format("that reduction is not defined for a tensor of {}", isa::name_of(type)));
  }
  if (isa::bits_of(type) == 16) return reduce_elements<std::uint16_t>(plan, target, next);
  if (isa::bits_of(type) == 32) return reduce_elements<std::uint32_t>(plan, target, next);
  reduce_elements<std::uint64_t>(plan, target, next);
}

void deliver(const Step& step, unsigned thread, Block& block, const CopyPlan& plan, const Region& target,
             std::uint32_t barrier) {
  block.consult(&Monitor::before_bulk_access, BulkAccess{step, thread, target, plan.pieces, barrier, plan.source});
  if (step.access.action == Action::updates_atomically) return reduce(step, thread, block, plan, target);
  move(plan, target);
}

/// CUTLASS lets a whole warp start one store. Lanes that only repeat their neighbour's are left out.
ThreadSet distinct_copies(const Step& step, const ThreadSet& threads, const Block& block) {
  if (!step.instruction->has(Modifier::bulk_group) || step.instruction->is(Op::cp_reduce, Op::cp_reduce_tensor))
    return threads;
  ThreadSet distinct;
  threads.for_each([&](unsigned thread) {
    bool repeats = block.lane_of(thread) != 0 && threads.contains(thread - 1);
    for (unsigned position = 0; repeats && position < step.sources.size(); ++position)
      repeats = block.source(step, position, thread) == block.source(step, position, thread - 1);
    if (!repeats) distinct.insert(thread);
  });
  return distinct;
}

/// The pieces of the source, with neighbours joined.
std::vector<Piece> pieces_read(const CopyPlan& plan) {
  std::vector<Piece> read;
  for (const Piece& piece : plan.pieces) {
    if (piece.from == Piece::filled) continue;
    if (read.empty() || read.back().offset + read.back().bytes != piece.from) read.push_back({piece.from});
    read.back().bytes += piece.bytes;
  }
  return read;
}

}  // namespace

void read_source(const Operands& operands, const ThreadSet& threads, std::byte* /*registers*/, Block& block) {
  if (block.monitors.empty()) return;
  const auto& step = static_cast<const Step&>(operands);
  distinct_copies(step, threads, block).for_each([&](unsigned thread) {
    const CopyPlan plan = plan_copy(step, thread, block);
    const std::vector<Piece> pieces = pieces_read(plan);
    if (pieces.empty()) return;
    std::uint32_t barrier = 0;
    if (plan.target->space == Space::shared) {
      const std::uint32_t blocks = receivers(step, thread, block, *plan.target);
      if (blocks == 0) return;
      barrier =
          barrier_in(step, thread, block, (blocks >> block.rank & 1) != 0 ? block.rank : std::countr_zero(blocks));
    }
    block.consult(&Monitor::before_bulk_access, BulkAccess{step, thread, *plan.source, pieces, barrier});
  });
}

void write_target(const Operands& operands, const ThreadSet& threads, std::byte* /*registers*/, Block& block) {
  const auto& step = static_cast<const Step&>(operands);
  block.pending_sums.settle();
  distinct_copies(step, threads, block).for_each([&](unsigned thread) {
    const CopyPlan plan = plan_copy(step, thread, block);
    if (plan.target != nullptr && plan.target->space == Space::global) {
      deliver(step, thread, block, plan, *plan.target, 0);
    } else if (plan.target != nullptr) {
      for (const unsigned rank : SetBits{receivers(step, thread, block, *plan.target)}) {
        const Region& target = block.cluster.block(rank).memory.shared()[plan.target->index];
        deliver(step, thread, block, plan, target, barrier_in(step, thread, block, rank));
      }
    }
    block.set_result(step, 0, thread, plan.bytes);
  });
}

}  // namespace warpsim::sim::bulk
