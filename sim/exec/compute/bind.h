#pragma once

#include "isa/instruction.h"
#include "sim/ir/handler.h"

namespace warpsim::sim {

/// The handler of an instruction of Category::compute, other than cvta, isspacep and a `mov` of one value to another.
/// It has no handler if the form is not supported.
///
/// Each operand reaches the handler in the word of its Operand::type, with any `!` applied. A sink is a destination
/// like any other. The carry flag is a 32-bit 0 or 1: the last source of addc, subc and madc, and the last destination
/// with `.cc`.
Binding bind_compute(const isa::Instruction& instruction);

}  // namespace warpsim::sim
