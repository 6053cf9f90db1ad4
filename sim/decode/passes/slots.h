#pragma once

#include "sim/ir/program.h"

namespace warpsim::sim {

/// Gives each value a place in the register file and each step its operands. The steps must not move afterwards.
/// Values that die within a segment share a few slots, so that a block's working set stays in the first cache.
void assign_slots(Program& program);

}  // namespace warpsim::sim
