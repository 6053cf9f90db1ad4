// ldmatrix and movmatrix. An 8 x 8 matrix of 16-bit elements is one register: lanes 4r to 4r + 3 hold row r.
#include "sim/exec/compute/scalar.h"
#include "sim/exec/lanewise.h"
#include "sim/exec/matrix/transfer.h"
#include "sim/exec/moves.h"

namespace warpsim::sim::matrix {
namespace {

using namespace compute;
using Register = std::array<u32, chunk_lanes>;

constexpr unsigned rows = 8, words_per_row = 4;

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

bool names_a_row(u32 lane, Mode matrices) { return lane < matrices.bits * rows; }

void add_exchange(StepBuilder& builder, Binding binding, const Values& sources) {
  Step& step =
      builder.add(Step::Kind::exchange, binding, builder.write_all(builder.instruction().operands[0]), sources);
  step.flow = Flow::move;
  step.data_sources = sources.size();
}

}  // namespace

void lower_ldmatrix(StepBuilder& builder) {
  const isa::Instruction& instruction = builder.instruction();
  const u32 count = instruction.has("x4") ? 4 : instruction.has("x2") ? 2 : 1;
  Values row(words_per_row);
  for (Value& word : row) word = builder.temporary(Width::word);

  // The addresses of the other lanes may hold anything.
  const Value lane = builder.special(isa::SpecialRegister::laneid);
  Value loads = builder.compute(lane_by_lane<names_a_row>(count), Width::bit, {lane});
  if (instruction.guard) {
    loads =
        builder.compute(moves::both_predicates(), Width::bit, {loads, builder.read(*instruction.guard)}, Flow::both);
  }
  const Pointer from = builder.pointer(instruction.operands[1], instruction.space());
  Step& load = builder.load(instruction.space(), from, isa::Type::b32, row);
  load.is_main = true;
  if (count * rows < chunk_lanes) load.guard = loads, load.guard_flip = 0;
  add_exchange(builder, {instruction.has("trans") ? spread_rows<true> : spread_rows<false>, count}, row);
}

void lower_movmatrix(StepBuilder& builder) {
  add_exchange(builder, {transpose}, builder.read_all(builder.instruction().operands[1]));
}

}  // namespace warpsim::sim::matrix
