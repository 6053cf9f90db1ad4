#pragma once

#include "frontend/cli/command_line.h"

namespace warpsim::cli {

/// `warpsim exec`. Returns the exit status; an isa::InputError makes that 2.
int exec_command(const Words& words);
Syntax exec_syntax();

}  // namespace warpsim::cli
