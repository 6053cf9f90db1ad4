#include "sim/decode/matrix.h"

#include "sim/exec/matrix/product.h"
#include "sim/exec/matrix/transfer.h"
#include "sim/exec/moves.h"

namespace warpsim::sim {
namespace {

void add_exchange(StepBuilder& builder, Binding binding, const Values& results, const Values& sources) {
  Step& step = builder.add(Step::Kind::exchange, binding, results, sources);
  step.flow = Flow::move;
  step.data_sources = sources.size();
}

unsigned matrix_count(const isa::Instruction& instruction) {
  return instruction.has(Modifier::x4) ? 4 : instruction.has(Modifier::x2) ? 2 : 1;
}

Values new_row(StepBuilder& builder) {
  Values row(matrix::words_per_row);
  for (Value& word : row) word = builder.temporary(Width::word);
  return row;
}

/// Lets only the lanes that name a row make the access that `add_access` adds. The others' addresses may hold anything.
template <class AddAccess>
void access_rows(StepBuilder& builder, AddAccess&& add_access) {
  const isa::Instruction& instruction = builder.instruction();
  const unsigned count = matrix_count(instruction);
  const Value lane = builder.special(isa::SpecialRegister::laneid);
  Value has_row = builder.compute(matrix::bind_row_test(count), Width::bit, {lane});
  if (instruction.guard) {
    has_row =
        builder.compute(moves::both_predicates(), Width::bit, {has_row, builder.read(*instruction.guard)}, Flow::both);
  }
  Step& access = add_access();
  access.is_main = true;
  if (count * matrix::rows < chunk_lanes) access.guard = has_row, access.guard_flip = 0;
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
  const Values row = new_row(builder);
  const Pointer from = builder.pointer(instruction.operands[1], instruction.space());
  access_rows(builder, [&]() -> Step& { return builder.load(instruction.space(), from, isa::Type::b32, row); });
  add_exchange(builder, matrix::bind_spread_rows(matrix_count(instruction), instruction.has(Modifier::trans)),
               builder.write_all(instruction.operands[0]), row);
}

void lower_stmatrix(StepBuilder& builder) {
  const isa::Instruction& instruction = builder.instruction();
  const Values row = new_row(builder);
  add_exchange(builder, matrix::bind_collect_rows(matrix_count(instruction), instruction.has(Modifier::trans)), row,
               builder.read_all(instruction.operands[1]));
  const Pointer to = builder.pointer(instruction.operands[0], instruction.space());
  access_rows(builder, [&]() -> Step& { return builder.store(instruction.space(), to, isa::Type::b32, row); });
}

void lower_movmatrix(StepBuilder& builder) {
  const std::vector<isa::Operand>& operands = builder.instruction().operands;
  add_exchange(builder, matrix::bind_transpose(), builder.write_all(operands[0]), builder.read_all(operands[1]));
}

}  // namespace warpsim::sim
