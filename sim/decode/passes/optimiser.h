#pragma once

#include "sim/ir/program.h"

namespace warpsim::sim {

/// Hoists what is fixed out of the kernel, skips copies, folds index arithmetic into accesses and drops dead steps.
/// Every access, effect and segment stays.
void optimise(Program& program);

}  // namespace warpsim::sim
