// Matrices as the textbook has them, and their places on the device. Elements are small integers, so every sum is
// exact.
#pragma once

#include <cublas_v2.h>

#include <complex>
#include <cstring>
#include <functional>
#include <random>

#include "common.h"

using Complex = std::complex<double>;

inline int pick(int least, int most) {
  static std::mt19937 random(1);
  return least + random() % (most - least + 1);
}

struct Dense {
  Dense(int rows, int columns, const std::function<Complex(int, int)>& element) : rows(rows), columns(columns) {
    for (int at = 0; at < rows * columns; ++at) elements.push_back(element(at % rows, at / rows));
  }
  Complex operator()(int i, int j = 0) const { return elements[i + j * rows]; }

  int rows, columns;
  std::vector<Complex> elements;
};

inline Dense operator*(const Dense& a, const Dense& b) {
  return {a.rows, b.columns, [&](int i, int j) {
            Complex sum;
            for (int l = 0; l < a.columns; ++l) sum += a(i, l) * b(l, j);
            return sum;
          }};
}
inline Dense operator*(Complex factor, const Dense& a) {
  return {a.rows, a.columns, [&](int i, int j) { return factor * a(i, j); }};
}
inline Dense operator+(const Dense& a, const Dense& b) {
  return {a.rows, a.columns, [&](int i, int j) { return a(i, j) + b(i, j); }};
}
inline Dense op_of(cublasOperation_t op, const Dense& a) {
  if (op == CUBLAS_OP_N) return a;
  return {a.columns, a.rows, [&](int i, int j) { return op == CUBLAS_OP_C ? conj(a(j, i)) : a(j, i); }};
}

template <class T>
constexpr bool is_complex = !std::is_arithmetic<T>::value;

template <class T>
T stored(Complex value) {
  if constexpr (is_complex<T>) {
    return {decltype(T::x)(value.real()), decltype(T::x)(value.imag())};
  } else {
    return value.real();
  }
}
inline Complex value_of(double number) { return number; }
inline Complex value_of(cuComplex number) { return {number.x, number.y}; }
inline Complex value_of(cuDoubleComplex number) { return {number.x, number.y}; }

/// The offset of an element, or -1 if it is not stored.
using Placement = std::function<int(int, int)>;

/// A matrix on the device, with NaNs wherever a routine has no business.
template <class T>
class Placed : public Buffer<T> {
 public:
  Placed(const Dense& matrix, Placement place) : Buffer<T>(laid_out(matrix, place)), place_(place) {}

  bool holds(const Dense& matrix) const {
    const std::vector<T> wanted = laid_out(matrix, place_), found = this->values();
    return std::equal(wanted.begin(), wanted.end(), found.begin(), [](T a, T b) {
      return std::abs(value_of(a) - value_of(b)) < 1e-3 || memcmp(&a, &b, sizeof a) == 0;
    });
  }

 private:
  static std::vector<T> laid_out(const Dense& matrix, const Placement& place) {
    std::vector<T> elements(1, stored<T>(NAN));
    for (int j = 0; j < matrix.columns; ++j) {
      for (int i = 0; i < matrix.rows; ++i) {
        if (place(i, j) >= int(elements.size())) elements.resize(place(i, j) + 1, stored<T>(NAN));
        if (place(i, j) >= 0) elements[place(i, j)] = stored<T>(matrix(i, j));
      }
    }
    return elements;
  }

  Placement place_;
};

inline Placement by_columns(int leading) {
  return [=](int i, int j) { return i + j * leading; };
}
inline Placement by_steps(int count, int step) {
  return [=](int i, int) { return (step < 0 ? i - count + 1 : i) * step; };
}
