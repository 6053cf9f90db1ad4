#pragma once

#include <cfenv>
#include <cmath>

// Arithmetic that rounds in the direction which was last set. A processor does that by itself. WebAssembly only rounds
// to the nearest, so there each result is corrected afterwards, by the functions of its platform file.
namespace warpsim::sim::host {

#ifdef __wasm__
constexpr bool has_rounding_modes = false;
#else
constexpr bool has_rounding_modes = true;
#endif

namespace software {

extern int direction;  ///< FE_TONEAREST or its like.

// Each gives the sign of the exact result minus `nearest`, and 0 if either is a NaN.
int fma_error(double nearest, double a, double b, double c);
int quotient_error(double nearest, double a, double b);
int root_error(double nearest, double a);
int conversion_error(double nearest, long double a);

/// `nearest` or its neighbour, whichever lies in `direction` from the exact result.
float directed(float nearest, int error);
double directed(double nearest, int error);
double whole(double a);

}  // namespace software

inline int rounding() {
  if constexpr (has_rounding_modes) {
    return std::fegetround();
  } else {
    return software::direction;
  }
}

inline void set_rounding(int direction) {
  if constexpr (has_rounding_modes) {
    std::fesetround(direction);
  } else {
    software::direction = direction;
  }
}

template <class T, class Error>
T corrected(T result, Error error) {
  if constexpr (!has_rounding_modes) {
    if (software::direction != FE_TONEAREST) return software::directed(result, error(result));
  }
  return result;
}

template <class T>
T fma(T a, T b, T c) {
  if constexpr (!has_rounding_modes) {
    // Terms that cancel give -0 when rounding down. Negating them and their sum does that.
    if (software::direction == FE_DOWNWARD && std::fma(a, b, c) == 0 && software::fma_error(0, a, b, c) == 0)
      return -std::fma(-a, b, -c);
  }
  return corrected(std::fma(a, b, c), [=](auto result) { return software::fma_error(result, a, b, c); });
}

template <class T>
T add(T a, T b) {
  if constexpr (!has_rounding_modes) {
    if (software::direction != FE_TONEAREST) return fma(a, T{1}, b);
  }
  return a + b;
}

template <class T>
T multiply(T a, T b) {
  return corrected(a * b, [=](auto result) { return software::fma_error(result, a, b, 0); });
}

template <class T>
T divide(T a, T b) {
  return corrected(a / b, [=](auto result) { return software::quotient_error(result, a, b); });
}

template <class T>
T sqrt(T a) {
  return corrected(std::sqrt(a), [=](auto result) { return software::root_error(result, a); });
}

/// To a float, from an integer or a wider float.
template <class To, class From>
To convert(From a) {
  return corrected(static_cast<To>(a), [=](auto result) { return software::conversion_error(result, a); });
}

template <class T>
T whole(T a) {
  if constexpr (has_rounding_modes) {
    return std::nearbyint(a);
  } else {
    return static_cast<T>(software::whole(a));
  }
}

}  // namespace warpsim::sim::host
