#include "sim/decode/matrix.h"

#include "sim/exec/matrix/product.h"
#include "sim/exec/matrix/transfer.h"
#include "sim/exec/moves.h"

namespace warpsim::sim {
namespace {

void add_exchange(StepBuilder& builder, Binding binding, const Values& sources) {
  Step& step =
      builder.add(Step::Kind::exchange, binding, builder.write_all(builder.instruction().operands[0]), sources);
  step.flow = Flow::move;
  step.data_sources = sources.size();
}

}  // namespace

void lower_product(StepBuilder& builder) {
  const isa::Instruction& instruction = builder.instruction();
  Values sources;
  for (const isa::Operand& operand : std::span(instruction.operands).subspan(1)) {
    std::ranges::copy(builder.read_all(operand), std::back_inserter(sources));
  }
  Step& step = builder.add(Step::Kind::exchange, matrix::bind_product(instruction),
                           builder.write_all(instruction.operands[0]), std::move(sources));
  step.flow = Flow::product;
  step.is_main = true;
}

void lower_ldmatrix(StepBuilder& builder) {
  const isa::Instruction& instruction = builder.instruction();
  const unsigned count = instruction.has(Modifier::x4) ? 4 : instruction.has(Modifier::x2) ? 2 : 1;
  Values row(matrix::words_per_row);
  for (Value& word : row) word = builder.temporary(Width::word);

  // The addresses of the other lanes may hold anything.
  const Value lane = builder.special(isa::SpecialRegister::laneid);
  Value loads = builder.compute(matrix::bind_row_test(count), Width::bit, {lane});
  if (instruction.guard) {
    loads =
        builder.compute(moves::both_predicates(), Width::bit, {loads, builder.read(*instruction.guard)}, Flow::both);
  }
  const Pointer from = builder.pointer(instruction.operands[1], instruction.space());
  Step& load = builder.load(instruction.space(), from, isa::Type::b32, row);
  load.is_main = true;
  if (count * matrix::rows < chunk_lanes) load.guard = loads, load.guard_flip = 0;
  add_exchange(builder, matrix::bind_spread_rows(count, instruction.has(Modifier::trans)), row);
}

void lower_movmatrix(StepBuilder& builder) {
  add_exchange(builder, matrix::bind_transpose(), builder.read_all(builder.instruction().operands[1]));
}

}  // namespace warpsim::sim
