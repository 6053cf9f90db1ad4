#pragma once

#include "sim/ir/program.h"

namespace warpsim::sim {

/// Gives each memory step an address pattern, and one between them to steps whose addresses differ by a constant.
void assign_address_patterns(Program& program);

}  // namespace warpsim::sim
