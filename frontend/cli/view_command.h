#pragma once

#include "frontend/cli/command_line.h"

namespace warpsim::cli {

/// `warpsim view`. Returns the exit status; an isa::InputError makes that 2.
int view_command(const Words& words);
Syntax view_syntax();

}  // namespace warpsim::cli
