#pragma once

#include <cstdint>

#include "isa/instruction.h"

namespace warpsim::sim::matrix {

/// A is m by k, and B is k by n.
struct Shape {
  unsigned m = 0, n = 0, k = 0;
};

inline Shape shape_of(const isa::MatrixForm& form) { return {form.m, form.n, form.k}; }

enum class Role : std::uint8_t { a, b, accumulator };

struct Cell {
  unsigned row = 0, column = 0;
};

/// How a matrix is spread over the registers of a warp.
///
/// It is cut into tiles of eight lines, which are rows or columns. Four consecutive lanes share a line, and each holds
/// a run of adjacent elements of it. A lane's elements are its runs, tile after tile. The manual lays this down for
/// `mma` and leaves `wmma` open, where this is the H100's order.
struct Fragment {
  Fragment(Shape shape, Role role, isa::Type element, bool is_wmma);

  unsigned elements_per_register() const { return element_bits < 32 ? 32 / element_bits : 1; }
  unsigned distinct_registers() const { return elements / elements_per_register(); }

  /// Of an element of lane 0.
  Cell first_cell(unsigned element) const;
  /// What to add to that for another lane.
  Cell lane_offset(unsigned lane) const { return along_line(lane / 4, lane % 4 * run); }

  unsigned element_bits;
  unsigned run;
  bool lines_are_rows;
  unsigned elements;   ///< In each lane.
  unsigned registers;  ///< An f16 operand of `wmma` always has eight, and repeats itself to fill them.

 private:
  Cell along_line(unsigned line, unsigned position) const {
    return lines_are_rows ? Cell{line, position} : Cell{position, line};
  }

  unsigned tiles_along_;  // In the direction of the lines.
  unsigned tiles_first_;  // Across the lines, before the order moves along them.
};

/// Which half of a sparse A, with 16 rows of `k` elements, a warp holds.
struct Sparsity {
  isa::Type element;
  unsigned k, selector;
  const std::uint32_t* metadata;  ///< By lane.
};

/// Where in the full row its element `kept` lies.
unsigned sparse_column(const Sparsity& sparsity, unsigned row, unsigned kept);

}  // namespace warpsim::sim::matrix
