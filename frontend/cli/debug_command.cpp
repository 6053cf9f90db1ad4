#include "frontend/cli/debug_command.h"

#include "isa/error.h"

namespace warpsim::cli {

int debug_command(const Words& /*words*/) { throw isa::InputError("`debug` is not supported"); }

}  // namespace warpsim::cli
