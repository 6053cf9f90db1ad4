// The SIMD video instructions, behind intrinsics such as __vsadu4: one operation on each half or byte of a word.
#include "sim/exec/compute/compare.h"
#include "sim/exec/compute/families.h"

namespace warpsim::sim::compute {
namespace {

constexpr u32 signed_result = 1 << 24, signed_a = 1 << 25, signed_b = 1 << 26, accumulates = 1 << 27, bytes = 1 << 28;

s32 add(s32 a, s32 b, Mode /*mode*/) { return a + b; }
s32 sub(s32 a, s32 b, Mode /*mode*/) { return a - b; }
s32 avrg(s32 a, s32 b, Mode /*mode*/) { return (a + b + (a + b >= 0 ? 1 : 0)) >> 1; }
s32 absdiff(s32 a, s32 b, Mode /*mode*/) { return std::abs(a - b); }
s32 min(s32 a, s32 b, Mode /*mode*/) { return std::min(a, b); }
s32 max(s32 a, s32 b, Mode /*mode*/) { return std::max(a, b); }
s32 set(s32 a, s32 b, Mode mode) { return has(mode, relation_of(a, b)) ? 1 : 0; }

template <s32 (*Operation)(s32, s32, Mode)>
u32 on_fields(u32 a, u32 b, u32 c, Mode mode) {
  const unsigned bits = has(mode, bytes) ? 8 : 16;
  u32 merged = 0;
  for (unsigned position = 0; position < 32; position += bits) {
    const auto field = [&](u32 word, u32 sign) {
      return static_cast<s32>(extend(word >> position, bits, has(mode, sign)));
    };
    s32 result = Operation(field(a, signed_a), field(b, signed_b), mode);
    if (has(mode, flag::sat)) result = clamp_to_bits(result, bits, has(mode, signed_result));
    merged |= low_bits<u32>(result, bits) << position;
    c += result;
  }
  return has(mode, accumulates) ? c : merged;
}

}  // namespace

Binding bind_video(const isa::Instruction& inst) {
  const std::string_view name = inst.mnemonic->name;
  const std::vector<isa::Type>& types = inst.mnemonic->types;
  if (!name.starts_with('v') || types.size() < 2) return {};
  const u32 mode = comparison_mode(inst).bits | (isa::is_signed(types.front()) ? signed_result : 0) |
                   (isa::is_signed(types[types.size() - 2]) ? signed_a : 0) |
                   (isa::is_signed(types.back()) ? signed_b : 0) | (inst.has("add") ? accumulates : 0) |
                   (name.ends_with('4') ? bytes : 0);
  if (name.starts_with("vadd")) return lane_by_lane<on_fields<add>>(mode);
  if (name.starts_with("vsub")) return lane_by_lane<on_fields<sub>>(mode);
  if (name.starts_with("vavrg")) return lane_by_lane<on_fields<avrg>>(mode);
  if (name.starts_with("vabsdiff")) return lane_by_lane<on_fields<absdiff>>(mode);
  if (name.starts_with("vmin")) return lane_by_lane<on_fields<min>>(mode);
  if (name.starts_with("vmax")) return lane_by_lane<on_fields<max>>(mode);
  if (name.starts_with("vset")) return lane_by_lane<on_fields<set>>(mode);
  return {};
}

}  // namespace warpsim::sim::compute
