#pragma once

#include "frontend/host/context.h"
#include "frontend/host/operation.h"

namespace warpsim::host {

/// Carries an operation out, to its end. A GPU would still be at work, so a kernel's fault is the result of later calls
/// and not of this.
void execute(Context& context, const Operation& operation, const StackFinder& stack);

}  // namespace warpsim::host
