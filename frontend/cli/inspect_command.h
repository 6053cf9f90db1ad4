#pragma once

#include "frontend/cli/command_line.h"

namespace warpsim::cli {

/// `warpsim inspect`. Returns the exit status; an isa::InputError makes that 2.
int inspect_command(const Words& words);
Syntax inspect_syntax();

}  // namespace warpsim::cli
