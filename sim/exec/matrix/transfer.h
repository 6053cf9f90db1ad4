#pragma once

#include <cstdint>
#include "isa/type.h"
#include "sim/ir/handler.h"

// Handlers for the instructions that move fragments. Memory is reached by ordinary loads and stores, so every check
// applies.
namespace warpsim::sim::matrix {

/// Of an 8 x 8 matrix of 16-bit elements, which is one register of a warp.
constexpr unsigned rows = 8, words_per_row = 4;

Binding bind_transpose();
/// Whether a lane's address is that of a row, when ldmatrix loads so many matrices.
Binding bind_row_test(unsigned matrices);
/// From a row in each lane to a register for each matrix.
Binding bind_spread_rows(unsigned matrices, bool transposes);
/// The reverse, for stmatrix.
Binding bind_collect_rows(unsigned matrices, bool transposes);

/// The sources are the matrix's address, its stride, the index that the stride multiplies, and the other index.
Binding bind_element_address(unsigned element_bits);
/// The sources are the lane, and what each of its line and its place in that line adds to an index.
Binding bind_lane_index();
/// Puts an element into a register, from bit `position` on.
Binding bind_append_element(unsigned position);
Binding bind_upper_element();

/// How a matrix of wmma lies in memory.
struct Layout {
  isa::Space space;
  std::uint8_t element_bits;
  std::uint16_t alignment;  ///< In bytes.
};
/// The sources are the matrix's address and its stride.
Binding bind_alignment_check(Layout layout);

}  // namespace warpsim::sim::matrix
