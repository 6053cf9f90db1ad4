#pragma once

#include "sim/decode/program.h"

namespace warpsim::sim {

/// Hoists what is fixed out of the kernel, skips copies, folds index arithmetic into accesses and drops dead steps.
/// Every access, effect and segment stays.
void optimise(Program& program);

/// Lets accesses whose addresses differ by a constant share one AddressPattern. The steps must be final.
void share_address_patterns(Program& program);

}  // namespace warpsim::sim
