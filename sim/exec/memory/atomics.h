#pragma once

#include "sim/ir/step.h"

namespace warpsim::sim {

/// Of an atom or red instruction. Lanes take turns, lowest first.
Handler atomic_handler(const isa::Instruction& instruction);

/// Checks the bounds and alignment of a whole vector, whose elements are then updated one by one. Its source is the
/// address, and its AccessForm that of the vector.
void check_vector(const Operands& operands, const ThreadSet& threads, std::byte* registers, Block& block);

/// Whether it is an addition of 32-bit integers.
bool adds_words(const isa::Instruction& instruction);

}  // namespace warpsim::sim
