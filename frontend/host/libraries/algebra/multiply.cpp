// Products of large matrices are Eigen's, on the real and imaginary parts in turn, so that two instantiations of its
// kernel serve every type but the 16-bit floats. Sums of int8 products are exact in double.
#include "frontend/host/libraries/algebra/multiply.h"

#include <Eigen/Core>
#include <atomic>
#include <bit>

#include "sim/default_arithmetic.h"
#include "sim/tensor_cores.h"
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

/// Shares the parts out among threads. Each is worked on alone, so the number of threads does not change the result.
void for_each_part(Index parts, unsigned threads, const std::function<void(Index)>& work_on) {
  std::atomic<Index> next = 0;
  const auto work = [&] {
    const DefaultArithmetic arithmetic;
    for (Index part = next++; part < parts; part = next++) work_on(part);
  };
  if (parts == 1) return work();
  sim::run_workers(std::min<Index>(parts, sim::thread_count(threads)), work);
}

template <class Real>
void add_product(Plane<Real>& sum, Real sign, const Plane<Real>& a, const Plane<Real>& b, unsigned threads) {
  constexpr Index panel = 256;
  for_each_part((sum.cols() + panel - 1) / panel, threads, [&](Index part) {
    const Index first = part * panel, width = std::min(panel, sum.cols() - first);
    sum.middleCols(first, width).noalias() += sign * a * b.middleCols(first, width);
  });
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

  Matrix result(shape);
  shape.for_each([&](Index i, Index j) { result.set(i, j, {real(i, j), is_complex ? imaginary(i, j) : 0}); });
  return result;
}

/// cuBLAS multiplies 16-bit floats on tensor cores, so on a GPU a kernel that uses them can get its very bits. Programs
/// test their kernels against it with tolerances that only then hold.
Matrix multiply_by_tile(const Matrix& a, const Matrix& b, isa::Type factor, isa::Type sum, unsigned threads) {
  constexpr Index side = sim::tile_side;
  const auto tiles_for = [](Index elements) { return (elements + side - 1) / side; };
  const auto cell = [](Index i, Index j) { return i % side * side + j % side; };
  const Shape shape{a.shape().rows, b.shape().columns};
  const Index rows = tiles_for(shape.rows), columns = tiles_for(shape.columns), depth = tiles_for(a.shape().columns);

  // The tiles of a row of A lie side by side, and so do those of a column of B. Zeros fill up the last ones.
  std::vector<sim::MatrixTile> of_a(rows * depth), of_b(columns * depth), sums(rows * columns);
  a.shape().for_each([&](Index i, Index l) { of_a[i / side * depth + l / side][cell(i, l)] = a(i, l).real; });
  b.shape().for_each([&](Index l, Index j) { of_b[j / side * depth + l / side][cell(l, j)] = b(l, j).real; });
  const bool is_worth_threads = rows * columns * depth > 256;
  for_each_part(rows * columns, is_worth_threads ? threads : 1, [&](Index tile) {
    sums[tile] = sim::sum_of_products(std::span(of_a).subspan(tile / columns * depth, depth),
                                      std::span(of_b).subspan(tile % columns * depth, depth), factor, sum);
  });

  Matrix result(shape);
  shape.for_each([&](Index i, Index j) { result.set(i, j, {sums[i / side * columns + j / side][cell(i, j)]}); });
  return result;
}

Matrix multiply_in_blocks(Matrix& a, Matrix& b, Precision precision, unsigned threads) {
  using enum isa::Type;
  if (precision == Precision::bf16_into_f32) return multiply_by_tile(a, b, bf16, f32, threads);
  if (precision == Precision::f16_into_f32) return multiply_by_tile(a, b, f16, f32, threads);
  if (precision == Precision::f16_into_f16) return multiply_by_tile(a, b, f16, f16, threads);
  if (precision == Precision::f64) return multiply_by_plane<double>(a, b, threads);
  if (precision == Precision::tf32) {
    round_to_tf32(a);
    round_to_tf32(b);
  }
  return multiply_by_plane<float>(a, b, threads);
}

/// An uninitialised element of A spoils a row of the product, and one of B a column.
void spoil(Matrix& product, const Matrix& a, const Matrix& b) {
  std::vector<bool> bad_rows(a.shape().rows), bad_columns(b.shape().columns);
  a.shape().for_each([&](Index i, Index l) { bad_rows[i] = bad_rows[i] || a(i, l).is_undefined; });
  b.shape().for_each([&](Index l, Index j) { bad_columns[j] = bad_columns[j] || b(l, j).is_undefined; });
  product.transform([&](Number x, Index i, Index j) {
    return Number{x.real, x.imaginary, bad_rows[i] || bad_columns[j]};
  });
}

/// A vector or a diagonal: each of the other factor's elements is used once, so blocking would gain nothing.
bool is_thin(const Shape& shape) { return shape.height() <= 1 || shape.columns <= 1; }

}  // namespace

Matrix multiply(Matrix a, Matrix b, Precision precision, unsigned threads) {
  if (is_thin(a.shape()) || is_thin(b.shape())) return multiply_by_element(a, b);
  Matrix product = multiply_in_blocks(a, b, precision, threads);
  if (a.has_undefined() || b.has_undefined()) spoil(product, a, b);
  return product;
}

}  // namespace warpsim::libraries
