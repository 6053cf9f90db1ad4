#pragma once

#include "isa/instruction.h"
#include "sim/ir/handler.h"

// Each gives no handler for an instruction of another family.
namespace warpsim::sim::compute {

Binding bind_approximate(const isa::Instruction& instruction);
Binding bind_bits(const isa::Instruction& instruction);
Binding bind_compare(const isa::Instruction& instruction);
Binding bind_convert(const isa::Instruction& instruction);
Binding bind_float(const isa::Instruction& instruction);
Binding bind_half(const isa::Instruction& instruction);
Binding bind_integer(const isa::Instruction& instruction);
Binding bind_move(const isa::Instruction& instruction);
Binding bind_video(const isa::Instruction& instruction);

}  // namespace warpsim::sim::compute
