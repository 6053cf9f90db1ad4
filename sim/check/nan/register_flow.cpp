#include "sim/check/nan/register_flow.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace warpsim::sim {
namespace {

using isa::Type;

bool is_overwritten(const Step& step, unsigned position) {
  return std::ranges::find(step.results, step.sources[position]) != step.results.end();
}

bool computes_floats(const isa::Instruction& instruction) {
  return instruction.category() == isa::Category::compute && !instruction.is(Op::setp, Op::set, Op::testp) &&
         !instruction.mnemonic->types.empty() && isa::is_float(instruction.mnemonic->types.front());
}

/// The `mul` that the decoder has fused into this sum, which is where its second factor was copied.
isa::CodePoint fused_product(const Program& program, const Step& sum) {
  isa::CodePoint found = sum.code;
  program.for_each_step([&](const Step& step) {
    if (step.results.size() == 1 && step.results[0] == sum.sources[1]) found = step.code;
  });
  return found;
}

/// Of each source of a matrix product that belongs to A, B or C.
std::vector<Type> fragment_types(const isa::Instruction& product) {
  const std::vector<Type>& types = product.mnemonic->types;
  std::vector<Type> found;
  for (const unsigned matrix : {1U, 2U, 3U}) {
    const Type element = matrix == 3 ? types.back() : types.size() == 4 ? types[matrix] : Type::f16;
    const Type word = element == Type::f16 ? Type::f16x2 : element == Type::bf16 ? Type::bf16x2 : element;
    isa::for_each_leaf(product.operands[matrix], [&](const isa::Operand&) { found.push_back(word); });
  }
  return found;
}

Floats sums_of(const isa::Instruction& product) {
  const Type type = product.mnemonic->types.front();
  return Floats(type == Type::f16 ? Type::f16x2 : type);
}

}  // namespace

void RegisterFlow::keep_sources(const Step& step, const ThreadSet& threads) {
  for (unsigned position = 0; position < step.sources.size(); ++position) {
    if (!is_overwritten(step, position)) continue;
    const Slot slot = step.in[position];
    for (const unsigned chunk : threads.chunks()) {
      const std::size_t start = slot.offset + std::size_t{slot.step} * chunk;
      std::memcpy(overwritten_.data() + start, block_.registers() + start, slot.step);
    }
  }
}

std::uint64_t RegisterFlow::source(const Step& step, unsigned position, unsigned thread) const {
  if (!is_overwritten(step, position)) return block_.source(step, position, thread);
  return read_value(step.in[position], block_.program.values[step.sources[position]].width, overwritten_.data(),
                    thread);
}

void RegisterFlow::follow(const Step& step, const ThreadSet& threads) {
  if (step.flow == Flow::move) return follow_move(step, threads);
  if (step.flow == Flow::bitwise || step.flow == Flow::both || step.flow == Flow::either)
    return follow_bitwise(step, threads);
  if (step.flow == Flow::product) return follow_product(step, threads);
  if (!step.is_pure() || !computes_floats(*step.instruction)) return;
  const Type given = step.instruction->type();
  follow_arithmetic(step, threads, std::array{step.instruction->mnemonic->types.front(), given, given, given});
}

void RegisterFlow::follow_arithmetic(const Step& step, const ThreadSet& threads, std::span<const Type> types) {
  const Floats floats(types[0]);
  for (unsigned element = 0; element < floats.count(); ++element) {
    threads.for_each([&](unsigned thread) {
      if (floats.is_nan(result(step, 0, thread), element)) [[unlikely]]
        mark_result(step, thread, element, types);
    });
  }
}

// The result is a NaN. It is a new one unless an operand was one too, and then it is marked only if that operand is.
void RegisterFlow::mark_result(const Step& step, unsigned thread, unsigned element, std::span<const Type> types) {
  const std::uint64_t head = Floats(types[0]).head(element);
  // A `cvt` to a pair puts its first source in the upper half.
  const bool packs = step.instruction->is(Op::cvt) && step.sources.size() == 2;
  NanOrigin::Operands operands;
  bool is_new = true;
  for (unsigned position = 0; position < step.sources.size(); ++position) {
    if (packs && position == element) continue;
    const Type type = types[position + 1];
    const Floats floats(type);
    const std::uint64_t word = source(step, position, thread);
    const unsigned own = floats.count() == 2 ? element : 0;
    operands.push_back({type, floats.count() == 0 ? static_cast<std::int32_t>(word) : floats.value(word, own)});
    if (!std::isnan(operands.back().value)) continue;
    const NanMark mark = marks_.of(step.sources[position], thread);
    if (mark.covers(floats.head(own))) return marks_.give(step.results[0], thread, {head, mark.origin});
    is_new = false;
  }
  if (!is_new) return;
  isa::CodePoint code = step.code;
  if (step.instruction->is(Op::add, Op::sub) && operands.size() == 3 &&
      std::isnan(operands[0].value * operands[1].value)) {
    code = fused_product(block_.program, step);
    operands.pop_back();
  }
  marks_.give(step.results[0], thread, {head, origins_.add(code, thread, std::move(operands))});
}

const LibraryNan* RegisterFlow::library_nan_in(const Step& step) {
  const auto is_constant = [&](Value value) {
    return block_.program.values[value].source == ValueInfo::Source::constant;
  };
  if (!step.instruction->is(Op::mov, Op::selp) || std::ranges::none_of(step.sources, is_constant)) return nullptr;
  const auto [known, is_new] = library_nans_.try_emplace(step.instruction);
  if (is_new) known->second = library_nan_at(*block_.program.module, step.code);
  const std::optional<LibraryNan>& found = known->second;
  return found ? &*found : nullptr;
}

NanMark RegisterFlow::mark_library_nan(const Step& step, const LibraryNan& nan, unsigned thread) {
  const std::uint64_t head = Floats(step.instruction->type()).head(0);
  for (const isa::Operand& argument : nan.arguments) {
    const Value value = block_.program.registers[step.code.function][argument.index];
    const ValueInfo& info = block_.program.values[value];
    if (!Floats(argument.type).is_nan(block_.read(info.slot, info.width, thread), 0)) continue;
    const NanMark mark = marks_.of(value, thread);
    return {mark.bits != 0 ? head : 0, mark.origin};
  }
  return {head, origins_.add(step.code, thread, {})};
}

// Whatever moves bits moves their marks alike, so the step's own handler runs on the marks.
void RegisterFlow::follow_move(const Step& step, const ThreadSet& threads) {
  const LibraryNan* const library_nan = library_nan_in(step);
  if (library_nan == nullptr && !marks_.any_marked(step.sources)) return;
  const auto mark_of = [&](unsigned position, unsigned thread) -> NanMark {
    const ValueInfo& info = block_.program.values[step.sources[position]];
    if (library_nan == nullptr || info.source != ValueInfo::Source::constant)
      return marks_.of(step.sources[position], thread);
    const bool is_nan = Floats(step.instruction->type()).is_nan(info.number, 0);
    return is_nan ? mark_library_nan(step, *library_nan, thread) : NanMark{};
  };
  if (step.kind == Step::Kind::copy)
    return threads.for_each([&](unsigned thread) { marks_.give(step.results[0], thread, mark_of(0, thread)); });

  // One source at a time, so that each result gets the origin of the bits that reach it.
  const std::size_t data = std::min<std::size_t>(step.data_sources, step.sources.size());
  for (const unsigned chunk : threads.chunks()) {
    const ChunkMask lanes = threads.masks[chunk];
    for (unsigned moved = 0; moved < data; ++moved) {
      std::array<NanMark, chunk_lanes> given{};
      NanMark of_any_lane;
      for (const unsigned lane : SetBits{lanes})
        of_any_lane.absorb(given[lane] = mark_of(moved, chunk * chunk_lanes + lane));
      if (of_any_lane.bits == 0) continue;
      scratch_.start(step);
      for (const unsigned lane : SetBits{lanes}) {
        scratch_.set_source(moved, lane, given[lane].bits);
        for (unsigned position = data; position < step.sources.size(); ++position)
          scratch_.set_source(position, lane, source(step, position, chunk * chunk_lanes + lane));
      }
      scratch_.run(lanes);
      for (const unsigned lane : SetBits{lanes}) {
        const std::uint32_t origin = (step.is_pure() ? given[lane] : of_any_lane).origin;
        for (unsigned position = 0; position < step.results.size(); ++position)
          marks_.give(step.results[position], chunk * chunk_lanes + lane, {scratch_.result(position, lane), origin});
      }
    }
  }
}

// Code changes a float's sign so, or packs two. A bit keeps its mark if it keeps its value.
void RegisterFlow::follow_bitwise(const Step& step, const ThreadSet& threads) {
  for (unsigned position = 0; position < step.sources.size(); ++position) {
    if (!marks_.may_be_marked(step.sources[position])) continue;
    threads.for_each([&](unsigned thread) {
      NanMark mark = marks_.of(step.sources[position], thread);
      mark.bits &= ~(source(step, position, thread) ^ result(step, 0, thread));
      marks_.give(step.results[0], thread, mark);
    });
  }
}

void RegisterFlow::follow_product(const Step& step, const ThreadSet& threads) {
  const Floats sums = sums_of(*step.instruction);
  for (const unsigned chunk : threads.chunks()) {
    std::uint64_t heads = 0;
    for (unsigned position = 0; position < step.results.size(); ++position) {
      for (const unsigned lane : SetBits{threads.masks[chunk]})
        heads |= sums.nan_heads(result(step, position, chunk * chunk_lanes + lane));
    }
    if (heads != 0) mark_product(step, chunk, threads.masks[chunk]);
  }
}

// A head alone is a NaN too. So the product of matrices that hold nothing but the heads of some NaNs shows which sums
// those reach. A NaN among the sums that none reaches is new.
void RegisterFlow::mark_product(const Step& step, unsigned chunk, ChunkMask lanes) {
  const std::vector<Type> types = fragment_types(*step.instruction);
  const Floats sums = sums_of(*step.instruction);
  const unsigned first = chunk * chunk_lanes;
  const auto for_each_of = [&](const Values& values, auto&& visit) {
    for (unsigned position = 0; position < values.size(); ++position) {
      for (const unsigned lane : SetBits{lanes}) visit(position, lane);
    }
  };
  NanMark inherited;
  NanOrigin::Operands infinities;
  const auto multiply_heads = [&](bool only_marked) {
    scratch_.start(step);
    for_each_of(step.sources, [&](unsigned position, unsigned lane) {
      const std::uint64_t word = source(step, position, first + lane);
      if (position >= types.size()) return scratch_.set_source(position, lane, word);
      const Floats floats(types[position]);
      const NanMark mark = marks_.of(step.sources[position], first + lane);
      inherited.absorb(mark);
      scratch_.set_source(position, lane, floats.nan_heads(word) & (only_marked ? mark.bits : ~std::uint64_t{0}));
      for (unsigned element = 0; element < floats.count(); ++element) {
        if (!floats.is_infinite(word, element)) continue;
        const double value = floats.value(word, element);
        if (std::ranges::count(infinities, value, &NanOrigin::Operand::value) == 0)
          infinities.push_back({types[position], value});
      }
    });
    scratch_.run(lanes);
  };

  multiply_heads(/*only_marked=*/true);
  for_each_of(step.results, [&](unsigned position, unsigned lane) {
    marks_.give(step.results[position], first + lane,
                {sums.nan_heads(scratch_.result(position, lane)), inherited.origin});
  });
  multiply_heads(/*only_marked=*/false);
  for_each_of(step.results, [&](unsigned position, unsigned lane) {
    const std::uint64_t made =
        sums.nan_heads(result(step, position, first + lane)) & ~sums.nan_heads(scratch_.result(position, lane));
    if (made != 0)
      marks_.give(step.results[position], first + lane, {made, origins_.add(step.code, first + lane, infinities)});
  });
}

}  // namespace warpsim::sim
