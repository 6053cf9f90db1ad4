#pragma once

#include "sim/launch.h"

namespace warpsim::sim {

/// Throws isa::InputError for a cluster that the grid, the GPU or the kernel does not allow, as Device::launch would.
void check_cluster(const Launch& launch);

}  // namespace warpsim::sim
