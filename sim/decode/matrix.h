#pragma once

#include "sim/decode/step_builder.h"

// The steps of matrix instructions.
//
// Warps have 32 lanes here, so a chunk is a warp, and its lanes have been gathered. A step that reads other lanes is of
// Step::Kind::exchange, with Flow::move if it only moves bits (set Step::data_sources) and else Flow::product. Its
// results may be the same values as its sources, and only the lanes of `threads` may be written.
namespace warpsim::sim {

/// mma and its kin.
void lower_product(StepBuilder& builder);
void lower_ldmatrix(StepBuilder& builder);
void lower_stmatrix(StepBuilder& builder);
void lower_movmatrix(StepBuilder& builder);
void lower_wmma_load(StepBuilder& builder);
void lower_wmma_store(StepBuilder& builder);

}  // namespace warpsim::sim
