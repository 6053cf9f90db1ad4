#pragma once

#include "isa/instruction.h"
#include "sim/ir/handler.h"

// The handlers of Category::compute.
//
// Each operand reaches a handler in the word of its Operand::type, with any `!` applied. A sink is a destination like
// any other. The carry flag is a 32-bit 0 or 1: the last source of addc, subc and madc, and the last destination with
// `.cc`.
namespace warpsim::sim::compute {

/// Gives the handler of an instruction of its own family, or none if that form is not supported.
using Family = Binding(const isa::Instruction& instruction);

/// The instructions that several types share, such as `add`: it picks one of the next four.
Family bind_arithmetic;
Family bind_integer, bind_float, bind_half, bind_approximate;

Family bind_bits, bind_compare, bind_convert, bind_video;
/// The part of bind_convert that is for 8-bit floats.
Family bind_fp8;
/// Not for a `mov` of one value to another, which is a copy.
Family bind_move;

}  // namespace warpsim::sim::compute
