#pragma once

#include "sim/ir/step.h"

namespace warpsim::sim {

/// Of an atom or red instruction. Lanes take turns, lowest first.
Handler atomic_handler(const isa::Instruction& instruction);

/// Whether a memory step is an atomic addition of 32-bit integers whose result nobody reads.
bool only_tallies(const Step& step);

}  // namespace warpsim::sim
