// Copies of one range of bytes, which may leave out some at its ends or in each unit.
#include <fmt/core.h>

#include <bit>

#include "sim/exec/bulk/copy_plan.h"
#include "sim/exec/effects.h"
#include "sim/exec/memory/access.h"

namespace warpsim::sim::bulk {
namespace {

using isa::Space;

/// The bytes at each end of a range that are not touched, and so may lie outside its buffer.
struct Margins {
  std::uint32_t left = 0, right = 0;
};

Margins ignored_bytes(const Step& step, unsigned thread, Block& block) {
  if (step.sources.size() <= ignored_right_source) return {};
  const Margins margins{static_cast<std::uint32_t>(block.source(step, ignored_left_source, thread)),
                        static_cast<std::uint32_t>(block.source(step, ignored_right_source, thread))};
  if (margins.left >= unit_bytes || margins.right >= unit_bytes)
    effects::reject_operand(step, thread, block, "it can ignore at most 15 bytes at each end");
  return margins;
}

/// `to` and `from` are where the first byte that the mask names lies.
std::vector<Piece> masked_pieces(const Located& to, const Located& from, std::uint32_t bytes, std::uint16_t mask) {
  std::vector<Piece> pieces;
  const unsigned first = std::countr_zero(mask);
  for (std::uint32_t at = first; at < bytes; ++at) {
    if ((mask >> at % unit_bytes & 1) == 0) continue;
    const std::uint64_t offset = to.offset + (at - first);
    if (pieces.empty() || pieces.back().offset + pieces.back().bytes != offset)
      pieces.push_back({offset, 0, from.offset + (at - first)});
    ++pieces.back().bytes;
  }
  return pieces;
}

}  // namespace

CopyPlan plan_range_copy(const Step& step, unsigned thread, Block& block) {
  const isa::Instruction& instruction = *step.instruction;
  const auto bytes = static_cast<std::uint32_t>(block.source(step, size_source, thread));
  if (bytes % unit_bytes != 0)
    effects::reject_operand(step, thread, block, fmt::format("its size, {} bytes, is not a multiple of 16", bytes));
  if (bytes == 0) return {};
  const auto locate = [&](Space space, unsigned position, Action action, Margins margins) {
    const Address start = block.source(step, position, thread);
    if (start % unit_bytes != 0) return locate_range(step, thread, block, {space, start, bytes, unit_bytes, action});
    return locate_range(step, thread, block,
                        {space, start + margins.left, bytes - margins.left - margins.right, 1, action});
  };

  if (step.sources.size() == mask_source + 1) {
    const auto mask = static_cast<std::uint16_t>(block.source(step, mask_source, thread));
    if (mask == 0) return {};
    const Margins margins{static_cast<std::uint32_t>(std::countr_zero(mask)),
                          static_cast<std::uint32_t>(std::countl_zero(mask))};
    const Located from = locate(Space::shared, AccessForm::bulk_source, Action::reads, margins);
    const Located to = locate(Space::global, AccessForm::bulk_target, Action::writes, margins);
    return {from.region, to.region, masked_pieces(to, from, bytes, mask), bytes};
  }

  const Margins ignored = ignored_bytes(step, thread, block);
  const bool loads = instruction.space() == Space::shared && instruction.has(Modifier::global);
  const bool reads = ignored.left + ignored.right < bytes;
  const Located from =
      reads ? locate(loads ? Space::global : Space::shared, AccessForm::bulk_source, Action::reads, ignored)
            : Located{};
  const Located to = locate(instruction.space(), AccessForm::bulk_target, Action::writes, {});
  CopyPlan plan{from.region, to.region, {}, bytes, instruction.is(Op::cp_reduce) ? instruction.type() : isa::Type::b8};
  auto append = [&, end = std::uint64_t{to.offset}](std::uint32_t count, std::uint64_t source) mutable {
    if (count != 0) plan.pieces.push_back({end, count, source});
    end += count;
  };
  append(reads ? ignored.left : bytes, Piece::filled);
  if (!reads) return plan;
  append(bytes - ignored.left - ignored.right, from.offset);
  append(ignored.right, Piece::filled);
  return plan;
}

}  // namespace warpsim::sim::bulk
