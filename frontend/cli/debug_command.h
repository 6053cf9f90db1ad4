#pragma once

#include "frontend/cli/command_line.h"

namespace warpsim::cli {

/// `warpsim debug`. Returns the exit status; an isa::InputError makes that 2.
int debug_command(const Words& words);
Syntax debug_syntax();

}  // namespace warpsim::cli
