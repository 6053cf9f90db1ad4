#pragma once

#include "frontend/host/memory/memory.h"
#include "frontend/report/diagnostic.h"

namespace warpsim::host {

/// As report::describe, with what only the host knows: the names of buffers, and which addresses are its own.
report::Diagnostic describe_in_program(sim::Finding finding, const sim::Launch& launch,
                                       const report::LaunchContext& context, Memory& memory);

}  // namespace warpsim::host
