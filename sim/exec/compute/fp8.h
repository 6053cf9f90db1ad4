#pragma once

#include "sim/exec/compute/half.h"

namespace warpsim::sim::compute {

/// An 8-bit float format, whose values are the low bits of a word. Codes above `Largest` are infinities or NaNs.
template <int FractionBits, u32 Largest>
struct ByteFormat {
  static constexpr int bias = (1 << (6 - FractionBits)) - 1;
  static constexpr u32 sign = 0x80, nan = 0x7F;

  static float to_float(u32 byte) {
    // e5m2 is the upper half of an f16. e4m3 fits into one too, but then counts with the wrong bias.
    if constexpr (FractionBits == 2) return F16::to_float(byte << 8);
    const float scaled = F16::to_float((byte & sign) << 8 | (byte & nan) << 7);
    return (byte & nan) == nan ? f32_nan : scaled * (1 << (F16::bias - bias));
  }

  /// To the nearest, and never past the largest finite number.
  static u32 from_float(float value) {
    if (std::isnan(value)) return nan;
    const float size = std::min(std::abs(value), to_float(Largest));
    const int exponent = size == 0 ? 1 - bias : std::max(std::ilogb(size), 1 - bias);
    const auto digits = static_cast<u32>(std::nearbyint(std::ldexp(size, FractionBits - exponent)));
    return (((exponent + bias - 1) << FractionBits) + digits) | (std::signbit(value) ? sign : 0);
  }
};

using E4M3 = ByteFormat<3, 0x7E>;
using E5M2 = ByteFormat<2, 0x7B>;

}  // namespace warpsim::sim::compute
