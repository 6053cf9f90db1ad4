#pragma once

#include <cmath>

namespace warpsim::libraries {

/// An element of any type, while a routine works on it. What is computed from an uninitialised one is uninitialised.
struct Number {
  double real = 0, imaginary = 0;
  bool is_undefined = false;

  bool is_exactly(double value) const { return !is_undefined && real == value && imaginary == 0; }
  /// A real number that depends on this one.
  Number derived(double value) const { return {value, 0, is_undefined}; }
};

inline Number conjugate(Number a) { return {a.real, 0 - a.imaginary, a.is_undefined}; }
inline Number magnitude(Number a) { return a.derived(std::hypot(a.real, a.imaginary)); }

inline Number operator+(Number a, Number b) {
  return {a.real + b.real, a.imaginary + b.imaginary, a.is_undefined || b.is_undefined};
}

inline Number operator-(Number a, Number b) {
  return {a.real - b.real, a.imaginary - b.imaginary, a.is_undefined || b.is_undefined};
}

inline Number operator*(Number a, Number b) {
  const bool is_undefined = a.is_undefined || b.is_undefined;
  // An infinite real number must not make a NaN with an imaginary part that is not there.
  if (a.imaginary == 0 && b.imaginary == 0) return {a.real * b.real, 0, is_undefined};
  return {a.real * b.real - a.imaginary * b.imaginary, a.real * b.imaginary + a.imaginary * b.real, is_undefined};
}

inline Number operator/(Number a, Number b) {
  if (b.imaginary != 0) return (a / magnitude(b)) * (conjugate(b) / magnitude(b));
  return {a.real / b.real, a.imaginary == 0 ? 0 : a.imaginary / b.real, a.is_undefined || b.is_undefined};
}

}  // namespace warpsim::libraries
