#pragma once

#include "isa/instruction.h"
#include "sim/ir/handler.h"

namespace warpsim::sim::matrix {

/// The handler of an `mma` or `wmma.mma`. Its sources are the registers of A, B and C, and its results those of D.
Binding bind_product(const isa::Instruction& instruction);

}  // namespace warpsim::sim::matrix
