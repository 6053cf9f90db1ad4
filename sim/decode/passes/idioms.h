#pragma once

#include "sim/ir/program.h"

namespace warpsim::sim {

/// Fills AccessForm::idiom.
void mark_idioms(Program& program);

}  // namespace warpsim::sim
