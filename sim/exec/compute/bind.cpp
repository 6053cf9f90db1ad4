#include "sim/exec/compute/bind.h"

#include "sim/exec/compute/families.h"

namespace warpsim::sim {

Binding bind_compute(const isa::Instruction& instruction) {
  using namespace compute;
  if (instruction.mnemonic->types.empty()) return {};
  for (const auto family : {bind_move, bind_compare, bind_convert, bind_approximate, bind_video}) {
    if (const Binding binding = family(instruction); binding.handler != nullptr) return binding;
  }
  // The remaining families share opcodes, such as `add`, and differ by type.
  const isa::Type type = instruction.type();
  if (type == isa::Type::f32 || type == isa::Type::f64) return bind_float(instruction);
  if (isa::is_float(type)) return bind_half(instruction);
  const Binding binding = bind_bits(instruction);
  return binding.handler != nullptr ? binding : bind_integer(instruction);
}

}  // namespace warpsim::sim
