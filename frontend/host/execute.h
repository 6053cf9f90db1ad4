#pragma once

#include "frontend/host/activity.h"
#include "frontend/host/context.h"
#include "frontend/host/operation.h"

namespace warpsim::host {

/// Carries an operation out, to its end, and returns its number as an item. A GPU would still be at work, so a kernel's
/// fault is the result of later calls and not of this.
std::uint64_t execute(Context& context, const Operation& operation, const Turn& turn);

}  // namespace warpsim::host
