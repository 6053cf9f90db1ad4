#pragma once

#include "sim/launch.h"

namespace warpsim::sim {

/// Throws isa::InputError for a kernel, shape or option that cannot be launched.
void validate(const Launch& launch, const Options& options);

}  // namespace warpsim::sim
