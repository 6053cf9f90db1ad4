#pragma once

#include "sim/decode/step_builder.h"

namespace warpsim::sim {

/// Adds the steps of an instruction of Category::matrix.
///
/// Warps have 32 lanes here, so a chunk is a warp, and its lanes have been gathered. A step that reads other lanes is
/// of Step::Kind::exchange, with Flow::move if it only moves bits (set Step::data_sources) and else Flow::matrix.
/// Its results may be the same values as its sources, and only the lanes of `threads` may be written.
void lower_matrix(StepBuilder& builder);

}  // namespace warpsim::sim
