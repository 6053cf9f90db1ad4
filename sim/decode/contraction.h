#pragma once

#include <map>

#include "isa/analysis/control_flow.h"
#include "sim/decode/step_builder.h"

namespace warpsim::sim {

/// Fuses a float `mul` into the `add` and `sub` instructions that use it, where none of them names a rounding. The
/// manual allows that and NVIDIA's assembler does it, so compilers leave it to the assembler and results depend on it.
class Contraction {
 public:
  Contraction(const isa::Module& module, std::uint32_t function, const isa::ControlFlowGraph& graph);

  /// Call it before lowering each compute instruction. True if it has lowered that instruction, as an fma.
  bool lower(StepBuilder& builder);

  /// A sum, one of whose terms is a product.
  struct Fusion {
    std::uint32_t product = 0;  ///< The `mul`, in the function's body.
    unsigned term = 0;          ///< The sum's operand that holds it: 1 or 2.
    bool negated = false;       ///< By `neg` instructions on the way.
  };

 private:
  void lower_sum(StepBuilder& builder, const Fusion& fusion);

  std::map<std::uint32_t, Fusion> fusions_;                // By sum.
  std::map<std::uint32_t, std::array<Value, 2>> factors_;  // By product: copies, as its registers may be reused.
};

}  // namespace warpsim::sim
