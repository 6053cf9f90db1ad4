#pragma once

#include "sim/exec/compute/float.h"

namespace warpsim::sim::compute {

/// A 16-bit float format, whose values are the low bits of a word. It has no branches and no 16-bit types, so that
/// loops over it vectorise.
template <int FractionBits>
struct HalfFormat {
  static constexpr int bias = (1 << (14 - FractionBits)) - 1;
  static constexpr u32 sign = 0x8000, nan = 0x7FFF, least_normal = 1 << FractionBits;
  static constexpr u32 infinity = sign - least_normal, one = bias << FractionBits;

  /// Exact, also in the payload of a NaN.
  static float to_float(u32 half) {
    if constexpr (rebias == 0) return std::bit_cast<float>(half << 16);
    const s32 magnitude = half & (sign - 1);
    const u32 aligned = magnitude << dropped_bits;
    const u32 normal = magnitude >= s32{infinity} ? aligned | 0x7F800000 : aligned + (rebias << 23);
    const u32 denormal = to_word(static_cast<float>(magnitude) * least_denormal);
    return std::bit_cast<float>((magnitude < s32{least_normal} ? denormal : normal) | (half & sign) << 16);
  }

  static u32 from_float(float value, Rounding rounding = Rounding::nearest) {
    const u32 negative = to_word(value) >> 31;
    const s32 magnitude = static_cast<s32>(to_word(value) & 0x7FFFFFFF);
    const s32 exponent = std::max(magnitude >> 23, 1);
    const u32 significand = magnitude - ((exponent - 1) << 23);
    const s32 binade = exponent - 1 - rebias;  // Negative for a denormal result.
    const s32 shift = std::min(dropped_bits - std::min(binade, 0), 30);

    const u32 nearest = -static_cast<u32>(rounding == Rounding::nearest);
    const u32 outwards = -static_cast<u32>(static_cast<u32>(rounding) + negative == static_cast<u32>(Rounding::up)) &
                         -static_cast<u32>(rounding >= Rounding::down);
    const u32 dropped = (1U << shift) - 1;
    const u32 increment = (nearest & (dropped / 2 + (significand >> shift & 1))) | (outwards & dropped);
    const u32 result = (std::max(binade, 0) << FractionBits) + ((significand + increment) >> shift);

    const bool reaches_infinity = ((nearest | outwards) != 0) | (magnitude == 0x7F800000);
    const u32 limited = std::min(result, infinity - 1 + static_cast<u32>(reaches_infinity));
    return magnitude > 0x7F800000 ? nan : limited | negative << 15;
  }

  static u32 flush(u32 half) { return (half & infinity) == 0 ? half & sign : half; }

  /// Applies `.relu`, `.sat` and `.satfinite`.
  static u32 clamp(u32 half, Mode mode) {
    const u32 overflow = has(mode, flag::satfinite) ? infinity : ~0U;
    half -= static_cast<u32>((half & ~sign) == overflow);
    const u32 first_zeroed = has(mode, flag::sat) ? nan : has(mode, flag::relu) ? sign : ~0U;
    return half >= first_zeroed ? 0 : std::min(half, has(mode, flag::sat) ? u32{one} : ~0U);
  }

 private:
  static constexpr int dropped_bits = 23 - FractionBits;
  static constexpr int rebias = 127 - bias;
  static constexpr float least_denormal = std::bit_cast<float>(std::max(rebias + 1 - FractionBits, 0) << 23);
};

using F16 = HalfFormat<10>;
using BF16 = HalfFormat<7>;

/// Rounds towards zero and sets the last bit if that was inexact. Rounding the result again, to a narrower format,
/// gives what one rounding would have given.
inline float round_to_odd(double value) {
  const auto nearest = static_cast<float>(value);
  const double excess = std::abs(static_cast<double>(nearest)) - std::abs(value);
  const u32 truncated = to_word(nearest) - static_cast<u32>(excess > 0);
  return std::bit_cast<float>(truncated | static_cast<u32>(std::abs(excess) > 0));
}

/// Calls `bind` with the format of a 16-bit float type or of its pair.
template <class Bind>
Binding by_half_format(isa::Type type, Bind bind) {
  return type == isa::Type::f16 || type == isa::Type::f16x2 ? bind(F16{}) : bind(BF16{});
}

}  // namespace warpsim::sim::compute
