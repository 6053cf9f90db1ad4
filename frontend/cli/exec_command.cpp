#include "frontend/cli/exec_command.h"

#include "isa/error.h"

namespace warpsim::cli {

int exec_command(const Words& /*words*/) { throw isa::InputError("`exec` is not supported"); }

}  // namespace warpsim::cli
