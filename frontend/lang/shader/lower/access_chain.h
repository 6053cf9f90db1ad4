#pragma once

#include "frontend/lang/shader/lower/context.h"

namespace warpsim::shader {

/// Resolves an OpAccessChain, and checks its indices. `only_loaded` says that its one use is a load, which comes next.
Pointer follow_access_chain(Context& context, const Inst& inst, bool only_loaded);

}  // namespace warpsim::shader
