#pragma once

#include "sim/decode/step_builder.h"

namespace warpsim::sim {

/// Appends the segments of `functions`, in that order, to the builder's program.
void lower_functions(StepBuilder& builder, const std::vector<std::uint32_t>& functions);

}  // namespace warpsim::sim
