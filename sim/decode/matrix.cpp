#include "sim/decode/matrix.h"

#include <span>

#include "sim/exec/matrix/product.h"
#include "sim/exec/matrix/transfer.h"

namespace warpsim::sim {
namespace {

void lower_product(StepBuilder& builder) {
  const isa::Instruction& instruction = builder.instruction();
  Values sources;
  for (const isa::Operand& operand : std::span(instruction.operands).subspan(1)) {
    std::ranges::copy(builder.read_all(operand), std::back_inserter(sources));
  }
  Step& step = builder.add(Step::Kind::exchange, matrix::bind_product(instruction),
                           builder.write_all(instruction.operands[0]), std::move(sources));
  step.flow = Flow::matrix;
  step.is_main = true;
}

}  // namespace

void lower_matrix(StepBuilder& builder) {
  const isa::Instruction& instruction = builder.instruction();
  if (instruction.mnemonic->name.starts_with("mma") || instruction.is("wmma.mma")) return lower_product(builder);
  if (instruction.is("movmatrix")) return matrix::lower_movmatrix(builder);

  // The warp makes these accesses as one, so which lane touches which element is no cause for a race.
  builder.order_lanes();
  if (instruction.is("ldmatrix")) {
    matrix::lower_ldmatrix(builder);
  } else if (instruction.is("wmma.load")) {
    matrix::lower_wmma_load(builder);
  } else {
    matrix::lower_wmma_store(builder);
  }
  builder.order_lanes();
}

}  // namespace warpsim::sim
