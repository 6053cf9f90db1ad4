#pragma once

#include "frontend/cli/command_line.h"

namespace warpsim::cli {

/// `warpsim run`. Returns the exit status; an isa::InputError makes that 2.
int run_command(const Words& words);
Syntax run_syntax();

}  // namespace warpsim::cli
