#pragma once

#include "frontend/shader/lower/context.h"

namespace warpsim::shader {

/// Resolves an OpAccessChain, and checks its indices. `only_loaded` says that the next instruction loads from it.
Pointer follow_access_chain(Context& context, const Inst& inst, bool only_loaded);

}  // namespace warpsim::shader
