#include "sim/exec/matrix/fragment.h"

namespace warpsim::sim::matrix {

Fragment::Fragment(Shape shape, Role role, isa::Type element, bool is_wmma)
    : element_bits(isa::bits_of(element)),
      run(role == Role::accumulator ? 2 : elements_per_register()),
      lines_are_rows(role == Role::a || (role == Role::accumulator && shape.m >= shape.n)) {
  const unsigned rows = role == Role::b ? shape.k : shape.m, columns = role == Role::a ? shape.k : shape.n;
  const unsigned lines = lines_are_rows ? rows : columns;
  elements = rows * columns / 32;
  registers = is_wmma && element == isa::Type::f16 && role != Role::accumulator ? 8 : distinct_registers();
  tiles_along_ = (lines_are_rows ? columns : rows) / (4 * run);
  tiles_first_ = lines == 8 || (role == Role::b && lines == 16) ? 1 : 2;
}

Cell Fragment::first_cell(unsigned element) const {
  const unsigned tile = element / run;
  const unsigned across = tile % tiles_first_ + tile / (tiles_first_ * tiles_along_) * tiles_first_;
  const unsigned along = tile / tiles_first_ % tiles_along_;
  return along_line(8 * across, 4 * run * along + element % run);
}

}  // namespace warpsim::sim::matrix
