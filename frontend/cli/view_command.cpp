#include "frontend/cli/view_command.h"

#include "isa/error.h"

namespace warpsim::cli {

int view_command(const Words& /*words*/) { throw isa::InputError("`view` is not supported"); }

}  // namespace warpsim::cli
