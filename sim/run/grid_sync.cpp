
#include <algorithm>

#include "isa/analysis/call_graph.h"
#include "sim/device.h"

namespace warpsim::sim {
namespace {

/// The driver puts the two halves of the workspace's address in %envreg1 and %envreg2.
bool is_workspace_address(const isa::Operand& operand) {
  const auto name = static_cast<isa::SpecialRegister>(operand.index);
  if (operand.kind != isa::Operand::Kind::special) return std::ranges::any_of(operand.parts, is_workspace_address);
  return name == isa::SpecialRegister::envreg1 || name == isa::SpecialRegister::envreg2;
}

}  // namespace

bool uses_grid_workspace(const isa::Module& module, std::uint32_t kernel) {
  for (const std::uint32_t function : isa::CallGraph(module, kernel).functions) {
    for (const isa::Instruction& instruction : module.functions[function].body) {
      if (std::ranges::any_of(instruction.operands, is_workspace_address)) return true;
    }
  }
  return false;
}

}  // namespace warpsim::sim
