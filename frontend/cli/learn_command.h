#pragma once

#include "frontend/cli/command_line.h"

namespace warpsim::cli {

/// `warpsim learn`. Returns the exit status; an isa::InputError makes that 2.
int learn_command(const Words& words);
Syntax learn_syntax();

}  // namespace warpsim::cli
