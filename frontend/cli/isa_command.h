#pragma once

#include "frontend/cli/command_line.h"

namespace warpsim::cli {

/// `warpsim isa`. Returns the exit status; an isa::InputError makes that 2.
int isa_command(const Words& words);
Syntax isa_syntax();

}  // namespace warpsim::cli
