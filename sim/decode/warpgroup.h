#pragma once

#include <vector>

#include "sim/decode/step_builder.h"

namespace warpsim::sim {

/// wgmma.mma_async, dense or sparse.
void lower_warpgroup_product(StepBuilder& builder);

/// The registers of a function that may hold the result of a wgmma. Compilers copy those with `mov` while the product
/// is in flight, and the assembler gives both the same register, so the copies count too.
class Accumulators {
 public:
  explicit Accumulators(const isa::Function& function);

  /// Never by a wgmma itself.
  bool are_named_by(const isa::Instruction& instruction) const;

 private:
  bool has_any(const isa::Operand& operand) const;
  bool add(const isa::Operand& operand);

  std::vector<bool> registers_;  // Empty if the function has no wgmma.
};

}  // namespace warpsim::sim
