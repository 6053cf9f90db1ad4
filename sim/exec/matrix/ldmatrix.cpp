// ldmatrix, stmatrix and movmatrix. An 8 x 8 matrix of 16-bit elements is one register: lanes 4r to 4r + 3 hold row r.
#include "sim/exec/compute/scalar.h"
#include "sim/exec/lanewise.h"
#include "sim/exec/matrix/transfer.h"

namespace warpsim::sim::matrix {
namespace {

using namespace compute;
using Register = std::array<u32, chunk_lanes>;

Register transposed(const Register& matrix) {
  const auto element = [&](unsigned row, unsigned column) {
    return matrix[row * words_per_row + column / 2] >> column % 2 * 16;
  };
  Register result;
  for (unsigned lane = 0; lane < chunk_lanes; ++lane) {
    result[lane] = pair_of(element(lane % 4 * 2, lane / 4), element(lane % 4 * 2 + 1, lane / 4));
  }
  return result;
}

void write(u32* words, ChunkMask mask, const Register& matrix) {
  write_lanes(words, mask, [&](unsigned lane) { return matrix[lane]; });
}

void transpose(const Operands& operands, const ThreadSet& threads, std::byte* registers, Block& /*block*/) {
  for (const unsigned chunk : threads.chunks()) {
    write(operands.out->in<u32>(registers, chunk), threads.masks[chunk],
          transposed(*operands.in->in<Register>(registers, chunk)));
  }
}

/// Lane 8i + r holds row r of matrix i in the four sources. The mode is the number of matrices.
template <bool Transposes>
void spread_rows(const Operands& operands, const ThreadSet& threads, std::byte* registers, Block& /*block*/) {
  for (const unsigned chunk : threads.chunks()) {
    std::array<Register, chunk_lanes / rows> matrices;
    for (unsigned word = 0; word < words_per_row; ++word) {
      const u32* loaded = operands.in[word].in<u32>(registers, chunk);
      for (unsigned lane = 0; lane < chunk_lanes; ++lane)
        matrices[lane / rows][lane % rows * words_per_row + word] = loaded[lane];
    }
    for (unsigned index = 0; index < operands.mode; ++index) {
      write(operands.out[index].in<u32>(registers, chunk), threads.masks[chunk],
            Transposes ? transposed(matrices[index]) : matrices[index]);
    }
  }
}

/// The reverse of spread_rows. Lanes beyond the last row get zeros.
template <bool Transposes>
void collect_rows(const Operands& operands, const ThreadSet& threads, std::byte* registers, Block& /*block*/) {
  for (const unsigned chunk : threads.chunks()) {
    std::array<Register, chunk_lanes / rows> matrices{};
    for (unsigned index = 0; index < operands.mode; ++index) {
      const Register& matrix = *operands.in[index].in<Register>(registers, chunk);
      matrices[index] = Transposes ? transposed(matrix) : matrix;
    }
    for (unsigned word = 0; word < words_per_row; ++word) {
      write_lanes(operands.out[word].in<u32>(registers, chunk), threads.masks[chunk],
                  [&](unsigned lane) { return matrices[lane / rows][lane % rows * words_per_row + word]; });
    }
  }
}

bool names_a_row(u32 lane, Mode matrices) { return lane < matrices.bits * rows; }

}  // namespace

Binding bind_transpose() { return {transpose}; }
Binding bind_row_test(unsigned matrices) { return lane_by_lane<names_a_row>(matrices); }
Binding bind_collect_rows(unsigned matrices, bool transposes) {
  return {transposes ? collect_rows<true> : collect_rows<false>, matrices};
}
Binding bind_spread_rows(unsigned matrices, bool transposes) {
  return {transposes ? spread_rows<true> : spread_rows<false>, matrices};
}

}  // namespace warpsim::sim::matrix
