// Products of large matrices are Eigen's, on the real and imaginary parts in turn, so that two instantiations of its
// kernel serve every type. Sums of int8 products are exact in double.
#include "frontend/host/libraries/algebra/multiply.h"

#include <Eigen/Core>
#include <atomic>
#include <bit>

#include "sim/default_arithmetic.h"
#include "sim/workers.h"

namespace warpsim::libraries {
namespace {

template <class Real>
using Plane = Eigen::Matrix<Real, Eigen::Dynamic, Eigen::Dynamic>;

/// To 10 bits of fraction, with ties to even.
float to_tf32(float value) {
  const auto bits = std::bit_cast<std::uint32_t>(value);
  return std::isfinite(value) ? std::bit_cast<float>((bits + 0xfff + (bits >> 13 & 1)) & ~0x1fffU) : value;
}

void round_to_tf32(Matrix& matrix) {
  matrix.transform([](Number x, Index, Index) {
    return Number{to_tf32(x.real), to_tf32(x.imaginary), x.is_undefined};
  });
}

/// The textbook's loops. They skip what a band or a triangle lacks.
Matrix multiply_by_element(const Matrix& a, const Matrix& b) {
  Matrix result({a.shape().rows, b.shape().columns});
  b.shape().for_each([&](Index l, Index j) {
    const Number factor = b(l, j);
    for (Index i = a.shape().first_row(l), end = a.shape().end_row(l); i < end; ++i)
      result.set(i, j, result(i, j) + a(i, l) * factor);
  });
  return result;
}

template <class Real>
Plane<Real> plane_of(const Matrix& matrix, double Number::*part) {
  Plane<Real> plane = Plane<Real>::Zero(matrix.shape().rows, matrix.shape().columns);
  matrix.shape().for_each([&](Index i, Index j) { plane(i, j) = matrix(i, j).*part; });
  return plane;
}

/// Threads take panels of a fixed width, so that their number does not change the result.
template <class Real>
void add_product(Plane<Real>& sum, Real sign, const Plane<Real>& a, const Plane<Real>& b, unsigned threads) {
  constexpr Index panel = 256;
  std::atomic<Index> next = 0;
  const auto work = [&] {
    const DefaultArithmetic arithmetic;
    for (Index first = next.fetch_add(panel); first < sum.cols(); first = next.fetch_add(panel)) {
      const Index width = std::min(panel, sum.cols() - first);
      sum.middleCols(first, width).noalias() += sign * a * b.middleCols(first, width);
    }
  };
  const Index panels = (sum.cols() + panel - 1) / panel;
  if (panels == 1) return work();
  sim::run_workers(std::min<Index>(panels, sim::thread_count(threads)), work);
}

template <class Real>
Matrix multiply_by_plane(const Matrix& a, const Matrix& b, unsigned threads) {
  const Shape shape{a.shape().rows, b.shape().columns};
  const bool is_complex = a.is_complex() || b.is_complex();
  Plane<Real> real = Plane<Real>::Zero(shape.rows, shape.columns), imaginary;
  if (is_complex) imaginary = real;
  const auto add = [&](Plane<Real>& sum, Real sign, double Number::*of_a, double Number::*of_b) {
    add_product(sum, sign, plane_of<Real>(a, of_a), plane_of<Real>(b, of_b), threads);
  };
  add(real, 1, &Number::real, &Number::real);
  if (is_complex) {
    add(real, -1, &Number::imaginary, &Number::imaginary);
    add(imaginary, 1, &Number::real, &Number::imaginary);
    add(imaginary, 1, &Number::imaginary, &Number::real);
  }

  // An uninitialised element of A spoils a row of the product, and one of B a column.
  std::vector<bool> bad_rows(shape.rows), bad_columns(shape.columns);
  if (a.has_undefined())
    a.shape().for_each([&](Index i, Index l) { bad_rows[i] = bad_rows[i] || a(i, l).is_undefined; });
  if (b.has_undefined())
    b.shape().for_each([&](Index l, Index j) { bad_columns[j] = bad_columns[j] || b(l, j).is_undefined; });

  Matrix result(shape);
  shape.for_each([&](Index i, Index j) {
    result.set(i, j, {real(i, j), is_complex ? imaginary(i, j) : 0, bad_rows[i] || bad_columns[j]});
  });
  return result;
}

/// A vector or a diagonal: each of the other factor's elements is used once, so Eigen's blocking would gain nothing.
bool is_thin(const Shape& shape) { return shape.height() <= 1 || shape.columns <= 1; }

}  // namespace

Matrix multiply(Matrix a, Matrix b, Precision precision, unsigned threads) {
  if (is_thin(a.shape()) || is_thin(b.shape())) return multiply_by_element(a, b);
  if (precision == Precision::tf32) {
    round_to_tf32(a);
    round_to_tf32(b);
  }
  return precision == Precision::f64 ? multiply_by_plane<double>(a, b, threads)
                                     : multiply_by_plane<float>(a, b, threads);
}

}  // namespace warpsim::libraries
