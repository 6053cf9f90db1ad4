#pragma once

#include <cmath>

#include "sim/exec/compute/float_mode.h"

// The rules of f32 and f64 arithmetic that several families share. Hosts disagree on the bits of a NaN result, so each
// operation chooses them itself.
namespace warpsim::sim::compute {

constexpr float f32_nan = std::bit_cast<float>(0x7FFFFFFFU);
constexpr double f64_nan = std::bit_cast<double>(0xFFF8000000000000ULL);
constexpr float f32_least_normal = std::numeric_limits<float>::min();

inline double quieted(double nan) { return std::bit_cast<double>(std::bit_cast<u64>(nan) | u64{1} << 51); }

/// Every NaN that f32 arithmetic gives is the same one.
template <class... Sources>
float settle_nan(float result, Sources... /*sources*/) {
  return std::isnan(result) ? f32_nan : result;
}

/// f64 arithmetic passes on the last NaN among `sources`.
template <class... Sources>
double settle_nan(double result, Sources... sources) {
  double nan = f64_nan;
  ((nan = std::isnan(sources) ? sources : nan), ...);
  return std::isnan(result) ? quieted(nan) : result;
}

inline float zero_if(bool condition, float a) {
  return std::bit_cast<float>(std::bit_cast<u32>(a) & (condition ? 0x80000000U : ~0U));
}

/// A denormal becomes a zero of its sign.
inline float flush(float a) { return zero_if(std::abs(a) < f32_least_normal, a); }
inline float flush(float a, Mode mode) {
  return zero_if(std::abs(a) < (has(mode, flag::ftz) ? f32_least_normal : 0), a);
}

/// `.ftz` flushes a result that would be below the normal range if it were rounded with full precision, even where the
/// coarser rounding of a denormal lifts it into that range. `doubled`, the same result scaled first, tells which.
inline float flush_result(float result, float doubled) {
  const bool tiny = std::abs(result) <= f32_least_normal && std::abs(doubled) < 2 * f32_least_normal;
  return settle_nan(zero_if(tiny, result));
}

/// Into [+0, 1]; a NaN becomes 0.
template <class T>
T saturate(T a) {
  const T positive = a > 0 ? a : 0;
  return positive < 1 ? positive : 1;
}

/// min or max. A NaN loses to a number, and -0 is less than +0.
template <class T, bool Greatest>
T extreme(T a, T b) {
  const T of_equals = from_word<T>(Greatest ? to_word(a) & to_word(b) : to_word(a) | to_word(b));
  const T chosen = ((Greatest ? a > b : a < b) | std::isnan(b)) != 0 ? a : b;
  return settle_nan(a == b ? of_equals : chosen, a, b);
}

/// min or max with `.NaN` and `.xorsign.abs`.
template <bool Greatest>
float extreme_with_mode(float a, float b, Mode mode) {
  a = flush(a, mode), b = flush(b, mode);
  if (has(mode, flag::keep_nan) && std::isunordered(a, b)) return f32_nan;
  if (!has(mode, flag::xorsign)) return extreme<float, Greatest>(a, b);
  const float magnitude = extreme<float, Greatest>(std::abs(a), std::abs(b));
  return settle_nan(std::signbit(a) == std::signbit(b) ? magnitude : -magnitude);
}

template <class T>
T float_add(T a, T b) {
  return settle_nan(host::add(a, b), a, b);
}

inline float float_add_ftz(float a, float b) { return flush(float_add(flush(a), flush(b))); }

}  // namespace warpsim::sim::compute
