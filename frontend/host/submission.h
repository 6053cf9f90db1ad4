#pragma once

#include "frontend/host/streams.h"

namespace warpsim::host {

/// Gives an operation its place in the order of the work, and runs it or leaves it to the backlog.
void issue(Context& context, std::shared_ptr<Stream> stream, Operation operation, const StackFinder& stack);

}  // namespace warpsim::host
