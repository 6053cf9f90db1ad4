#pragma once

#include "sim/device.h"
#include "sim/memory/global_memory.h"

namespace warpsim::sim {

/// Validates a launch, decodes its kernel, attaches the checkers that are asked for, and runs it.
LaunchResult launch_kernel(const Hardware& gpu, GlobalMemory& memory, const Launch& launch, const Options& options);

}  // namespace warpsim::sim
