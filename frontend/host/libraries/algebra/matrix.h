#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "frontend/host/libraries/algebra/number.h"

namespace warpsim::libraries {

using Index = std::int64_t;

/// Which elements a matrix has: those at most `lower` below the diagonal and `upper` above it. The rest are zero.
/// A triangle has 0 for one of the two, or -1 if it leaves out the diagonal.
struct Shape {
  Index rows = 0, columns = 0;
  Index lower = rows, upper = columns;

  Index first_row(Index column) const { return std::clamp<Index>(column - upper, 0, rows); }
  Index end_row(Index column) const { return std::clamp<Index>(column + lower + 1, 0, rows); }
  /// The most elements that a column has.
  Index height() const { return std::min(rows, lower + upper + 1); }

  /// Calls `visit(row, column)` for each element, column by column.
  template <class Visit>
  void for_each(Visit visit) const {
    for (Index column = 0; column < columns; ++column) {
      for (Index row = first_row(column), end = end_row(column); row < end; ++row) visit(row, column);
    }
  }
};

/// The host's copy of an operand, or a result on its way back. A vector is one column. It starts as zeros.
class Matrix {
 public:
  explicit Matrix(Shape shape) : shape_(shape), height_(shape.height()), real_(height_ * shape.columns) {}

  const Shape& shape() const { return shape_; }
  bool is_complex() const { return !imaginary_.empty(); }
  bool has_undefined() const { return !undefined_.empty(); }

  /// The element must be one that the shape has.
  Number operator()(Index row, Index column = 0) const {
    const Index at = place_of(row, column);
    return {real_[at], is_complex() ? imaginary_[at] : 0, has_undefined() && undefined_[at]};
  }

  void set(Index row, Index column, Number value) {
    const Index at = place_of(row, column);
    real_[at] = value.real;
    if (value.imaginary != 0 && !is_complex()) imaginary_.resize(real_.size());
    if (is_complex()) imaginary_[at] = value.imaginary;
    if (value.is_undefined && !has_undefined()) undefined_.resize(real_.size());
    if (has_undefined()) undefined_[at] = value.is_undefined;
  }

  /// Replaces each element by `change(element, row, column)`.
  template <class Change>
  void transform(Change change) {
    shape_.for_each([&](Index row, Index column) { set(row, column, change((*this)(row, column), row, column)); });
  }

 private:
  Index place_of(Index row, Index column) const {
    return column * height_ + row - std::max<Index>(column - shape_.upper, 0);
  }

  Shape shape_;
  Index height_;
  // Most matrices are real and initialised, so the last two stay empty until an element needs them.
  std::vector<double> real_, imaginary_;
  std::vector<bool> undefined_;
};

Matrix column_of(const std::vector<Number>& numbers);

Matrix transposed(const Matrix& matrix, bool conjugates = false);
/// The symmetric or Hermitian matrix of which this is one triangle.
Matrix mirrored(const Matrix& triangle, bool conjugates);
Matrix with_unit_diagonal(const Matrix& triangle);
Matrix diagonal_of(const Matrix& column);

/// Replaces `b` by the X for which `triangle` X = `b`.
void solve(const Matrix& triangle, Matrix& b);

}  // namespace warpsim::libraries
