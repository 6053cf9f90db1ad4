#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace warpsim::data {

/// IEEE 754 binary16, for reading and showing values. The simulator's arithmetic has a vectorised form of its own.
class Half {
 public:
  Half() = default;
  /// Rounds once, to the nearest.
  explicit Half(long double number) : bits_(std::signbit(number) ? sign : 0) {
    const long double size = std::abs(number);
    if (!(size < 65520)) {
      bits_ |= std::isnan(size) ? infinity | 0x200 : infinity;
      return;
    }
    const int exponent = std::max(std::ilogb(size), -14);
    // The leading one of a normal number, and a carry from rounding, add themselves to the exponent.
    bits_ |= ((exponent + 14) << 10) + static_cast<int>(std::nearbyint(std::ldexp(size, 10 - exponent)));
  }
  static Half from_bits(std::uint16_t bits) {
    Half half;
    half.bits_ = bits;
    return half;
  }

  float value() const {
    const int exponent = bits_ >> 10 & 31;
    const auto fraction = static_cast<float>(bits_ & 1023);
    float size = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(fraction + 1024, exponent - 25);
    if (exponent == 31) size = fraction == 0 ? INFINITY : NAN;
    return (bits_ & sign) != 0 ? -size : size;
  }
  explicit operator long double() const { return value(); }

 private:
  static constexpr std::uint16_t sign = 0x8000, infinity = 0x7c00;
  std::uint16_t bits_ = 0;
};

}  // namespace warpsim::data
