#pragma once

#include "sim/ir/step.h"

namespace warpsim::sim {

/// Of an atom or red instruction. Lanes take turns, lowest first.
Handler atomic_handler(const isa::Instruction& instruction);

/// Whether it is an addition of 32-bit integers.
bool adds_words(const isa::Instruction& instruction);

}  // namespace warpsim::sim
