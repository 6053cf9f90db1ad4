#include "sim/check/nan/floats.h"

#include <fmt/core.h>

#include <cmath>
#include <limits>

namespace warpsim::sim {

Floats::Floats(isa::Type type) {
  using enum isa::Type;
  if (!isa::is_float(type) || isa::is_fp8(type)) return;
  const bool is_half = type == f16 || type == f16x2, is_bfloat = type == bf16 || type == bf16x2;
  count_ = type == f16x2 || type == bf16x2 || type == f32x2 ? 2 : 1;
  bits_ = type == f64 ? 64 : is_half || is_bfloat ? 16 : 32;
  fraction_bits_ = type == f64 ? 52 : is_half ? 10 : is_bfloat ? 7 : 23;
  infinity_ = magnitude(~std::uint64_t{0} << fraction_bits_, 0);
}

double Floats::value(std::uint64_t word, unsigned element) const {
  const double sign = (word >> ((element + 1) * bits_ - 1) & 1) != 0 ? -1 : 1;
  if (is_nan(word, element)) return std::numeric_limits<double>::quiet_NaN();
  if (is_infinite(word, element)) return sign * std::numeric_limits<double>::infinity();
  const std::uint64_t one = std::uint64_t{1} << fraction_bits_, size = magnitude(word, element);
  const auto exponent = static_cast<int>(size / one), bias = static_cast<int>(infinity_ / one / 2);
  const auto digits = static_cast<double>(exponent == 0 ? size : one + size % one);
  return sign * std::ldexp(digits, std::max(exponent, 1) - bias - static_cast<int>(fraction_bits_));
}

std::string Floats::text(double value) const {
  return bits_ == 64 ? fmt::format("{}", value) : fmt::format("{}", static_cast<float>(value));
}

}  // namespace warpsim::sim
