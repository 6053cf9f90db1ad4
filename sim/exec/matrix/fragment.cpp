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

// A row is made of units: 16 bits of a wider type, or else a byte. Two of every four are kept, and the metadata has two
// bits for each that say which. The four lanes that share rows r and r + 8 hold their metadata; where fewer lanes are
// enough, the selector says which do.
unsigned sparse_column(const Sparsity& sparsity, unsigned row, unsigned kept) {
  const unsigned bits = isa::bits_of(sparsity.element);
  const bool is_wide = bits >= 16;
  const unsigned unit_bits = is_wide ? 16 : 8;
  const unsigned unit = kept * bits / unit_bits, lanes_needed = sparsity.k * bits / unit_bits / 16;
  const unsigned lane = sparsity.selector * lanes_needed + (is_wide ? unit / 8 : unit / 16 * 2 + row / 8);
  const unsigned field = is_wide ? row / 8 * 8 + unit % 8 : unit % 16;
  const unsigned full_unit = unit / 2 * 4 + (sparsity.metadata[row % 8 * 4 + lane % 4] >> 2 * field & 3);
  return (full_unit * unit_bits + kept * bits % unit_bits) / bits;
}

}  // namespace warpsim::sim::matrix
