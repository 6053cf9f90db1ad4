#include "frontend/host/libraries/algebra/matrix.h"

namespace warpsim::libraries {

Matrix column_of(const std::vector<Number>& numbers) {
  Matrix result({std::ssize(numbers), 1});
  result.transform([&](Number, Index row, Index) { return numbers[row]; });
  return result;
}

Matrix transposed(const Matrix& matrix, bool conjugates) {
  const Shape& shape = matrix.shape();
  Matrix result({shape.columns, shape.rows, shape.upper, shape.lower});
  shape.for_each([&](Index i, Index j) { result.set(j, i, conjugates ? conjugate(matrix(i, j)) : matrix(i, j)); });
  return result;
}

Matrix mirrored(const Matrix& triangle, bool conjugates) {
  const Shape& shape = triangle.shape();
  const Index width = std::max(shape.lower, shape.upper);
  Matrix result({shape.rows, shape.columns, width, width});
  shape.for_each([&](Index i, Index j) {
    Number value = triangle(i, j);
    if (conjugates && i == j) value.imaginary = 0;
    result.set(i, j, value);
    result.set(j, i, conjugates ? conjugate(value) : value);
  });
  return result;
}

Matrix with_unit_diagonal(const Matrix& triangle) {
  const Shape& shape = triangle.shape();
  Matrix result({shape.rows, shape.columns, std::max<Index>(shape.lower, 0), std::max<Index>(shape.upper, 0)});
  result.transform([&](Number, Index i, Index j) { return i == j ? Number{1} : triangle(i, j); });
  return result;
}

Matrix diagonal_of(const Matrix& column) {
  Matrix result({column.shape().rows, column.shape().rows, 0, 0});
  result.transform([&](Number, Index i, Index) { return column(i); });
  return result;
}

void solve(const Matrix& triangle, Matrix& b) {
  const Shape& shape = triangle.shape();
  const bool is_lower = shape.upper == 0;
  std::vector<Number> x(shape.rows);
  for (Index column = 0; column < b.shape().columns; ++column) {
    for (Index i = 0; i < shape.rows; ++i) x[i] = b(i, column);
    // Forward or back substitution: each unknown, once found, is taken out of the equations that remain.
    for (Index step = 0; step < shape.rows; ++step) {
      const Index j = is_lower ? step : shape.rows - 1 - step;
      const Number unknown = x[j] / triangle(j, j);
      for (Index i = shape.first_row(j), end = shape.end_row(j); i < end; ++i) x[i] = x[i] - triangle(i, j) * unknown;
      b.set(j, column, unknown);
    }
  }
}

}  // namespace warpsim::libraries
