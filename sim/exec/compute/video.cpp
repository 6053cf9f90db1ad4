// The video instructions, behind intrinsics such as __vsadu4. A packed one does one operation on each half or byte of a
// word; a scalar one on a single byte, half or word, and may then combine the result with c.
#include "isa/selector.h"
#include "sim/exec/compute/compare.h"
#include "sim/exec/compute/families.h"

namespace warpsim::sim::compute {
namespace {

using isa::Selector;

constexpr u32 signed_result = 1 << 16, signed_a = 1 << 17, signed_b = 1 << 18, bytes = 1 << 19, wraps = 1 << 20;
constexpr u32 then_add = 1 << 21, then_min = 1 << 22, then_max = 1 << 23;
constexpr u32 negated_product = 1 << 24, negated_c = 1 << 25, plus_one = 1 << 26, shr7 = 1 << 27, shr15 = 1 << 28;

s64 shift_amount(s64 b, Mode mode) { return has(mode, wraps) ? b & 31 : std::min<s64>(b, 32); }

s64 add(s64 a, s64 b, Mode /*mode*/) { return a + b; }
s64 sub(s64 a, s64 b, Mode /*mode*/) { return a - b; }
s64 avrg(s64 a, s64 b, Mode /*mode*/) { return (a + b + (a + b >= 0 ? 1 : 0)) >> 1; }
s64 absdiff(s64 a, s64 b, Mode /*mode*/) { return std::abs(a - b); }
s64 min(s64 a, s64 b, Mode /*mode*/) { return std::min(a, b); }
s64 max(s64 a, s64 b, Mode /*mode*/) { return std::max(a, b); }
s64 set(s64 a, s64 b, Mode mode) { return has(mode, relation_of(a, b)) ? 1 : 0; }
s64 shl(s64 a, s64 b, Mode mode) { return a << shift_amount(b, mode); }
s64 shr(s64 a, s64 b, Mode mode) { return a >> shift_amount(b, mode); }

using Operation = s64 (*)(s64, s64, Mode);

s64 field(u64 word, unsigned index, unsigned bits, bool is_signed) {
  return static_cast<s64>(extend(word >> index * bits, bits, is_signed));
}

s64 selected(u32 word, u64 selector, bool is_signed) {
  const auto part = std::bit_cast<Selector>(selector);
  return field(word, part.fields[0], part.bits, is_signed);
}

u32 merged(u32 word, unsigned index, unsigned bits, s64 value) {
  const u32 mask = low_bits(~u32{0}, bits) << index * bits;
  return (word & ~mask) | (static_cast<u32>(value) << index * bits & mask);
}

template <Operation Apply>
u32 on_fields(u32 a, u32 b, u32 c, u64 d_selector, u64 a_selector, u64 b_selector, Mode mode) {
  const unsigned bits = has(mode, bytes) ? 8 : 16, fields = 32 / bits;
  const auto mask = std::bit_cast<Selector>(d_selector);
  for (unsigned position = 0; position < (mask.count == 0 ? fields : mask.count); ++position) {
    const unsigned index = mask.count == 0 ? position : mask.fields[position];
    const auto source = [&](u64 selector, unsigned own_field, u32 sign) {
      const auto picks = std::bit_cast<Selector>(selector);
      return field(u64{b} << 32 | a, picks.count == 0 ? own_field : picks.fields[index], bits, has(mode, sign));
    };
    s64 result = Apply(source(a_selector, index, signed_a), source(b_selector, fields + index, signed_b), mode);
    if (has(mode, flag::sat)) result = clamp_to_bits(result, bits, has(mode, signed_result));
    c = has(mode, then_add) ? c + static_cast<u32>(result) : merged(c, index, bits, result);
  }
  return c;
}

template <Operation Apply>
u32 on_scalar(u32 a, u32 b, u32 c, u64 d_selector, u64 a_selector, u64 b_selector, Mode mode) {
  const auto target = std::bit_cast<Selector>(d_selector);
  s64 result = Apply(selected(a, a_selector, has(mode, signed_a)), selected(b, b_selector, has(mode, signed_b)), mode);
  if (has(mode, flag::sat)) result = clamp_to_bits(result, target.bits, has(mode, signed_result));
  const s64 other = field(c, 0, 32, has(mode, signed_result));
  if (has(mode, then_add)) result = static_cast<u32>(result) + c;
  if (has(mode, then_min)) result = std::min(result, other);
  if (has(mode, then_max)) result = std::max(result, other);
  return merged(c, target.fields[0], target.bits, result);
}

u32 vmad(u32 a, u32 b, u32 c, u64 /*d_selector*/, u64 a_selector, u64 b_selector, Mode mode) {
  const bool is_signed = has(mode, signed_a | signed_b | negated_product | negated_c);
  const s128 product =
      s128{selected(a, a_selector, has(mode, signed_a))} * selected(b, b_selector, has(mode, signed_b));
  const s64 addend = field(c, 0, 32, is_signed);
  s128 result = (has(mode, negated_product) ? -product : product) + (has(mode, negated_c) ? -addend : addend);
  result = (result + (has(mode, plus_one) ? 1 : 0)) >> (has(mode, shr7) ? 7 : has(mode, shr15) ? 15 : 0);
  return static_cast<u32>(has(mode, flag::sat) ? clamp_to_bits(result, 32, is_signed) : result);
}

u32 video_mode(const isa::Instruction& inst) {
  const std::vector<isa::Type>& types = inst.mnemonic->types;
  const auto when = [](bool holds, u32 flag) { return holds ? flag : 0; };
  const auto negates = [&](std::size_t position) {
    return position < inst.operands.size() && inst.operands[position].negated;
  };
  return comparison_mode(inst).bits | when(types.size() == 3 && isa::is_signed(types.front()), signed_result) |
         when(isa::is_signed(types[types.size() - 2]), signed_a) | when(isa::is_signed(types.back()), signed_b) |
         when(isa::video_fields(*inst.mnemonic) == 4, bytes) | when(inst.has(Modifier::wrap), wraps) |
         when(inst.has(Modifier::add), then_add) | when(inst.has(Modifier::min), then_min) |
         when(inst.has(Modifier::max), then_max) | when(negates(1) != negates(2), negated_product) |
         when(negates(3), negated_c) | when(inst.has(Modifier::po), plus_one) | when(inst.has(Modifier::shr7), shr7) |
         when(inst.has(Modifier::shr15), shr15);
}

template <Operation Apply>
Binding bind_operation(const isa::Instruction& inst) {
  return isa::video_fields(*inst.mnemonic) == 1 ? lane_by_lane<on_scalar<Apply>>(video_mode(inst))
                                                : lane_by_lane<on_fields<Apply>>(video_mode(inst));
}

}  // namespace

Binding bind_video(const isa::Instruction& inst) {
  if (inst.is(Op::vadd, Op::vadd2, Op::vadd4)) return bind_operation<add>(inst);
  if (inst.is(Op::vsub, Op::vsub2, Op::vsub4)) return bind_operation<sub>(inst);
  if (inst.is(Op::vabsdiff, Op::vabsdiff2, Op::vabsdiff4)) return bind_operation<absdiff>(inst);
  if (inst.is(Op::vmin, Op::vmin2, Op::vmin4)) return bind_operation<min>(inst);
  if (inst.is(Op::vmax, Op::vmax2, Op::vmax4)) return bind_operation<max>(inst);
  if (inst.is(Op::vset, Op::vset2, Op::vset4)) return bind_operation<set>(inst);
  if (inst.is(Op::vavrg2, Op::vavrg4)) return lane_by_lane<on_fields<avrg>>(video_mode(inst));
  if (inst.is(Op::vshl)) return lane_by_lane<on_scalar<shl>>(video_mode(inst));
  if (inst.is(Op::vshr)) return lane_by_lane<on_scalar<shr>>(video_mode(inst));
  if (inst.is(Op::vmad)) return lane_by_lane<vmad>(video_mode(inst));
  return {};
}

}  // namespace warpsim::sim::compute
