#pragma once

#include "sim/decode/step_builder.h"

// The instructions that move fragments. Memory is reached by ordinary loads and stores, so every check applies.
namespace warpsim::sim::matrix {

void lower_ldmatrix(StepBuilder& builder);
void lower_movmatrix(StepBuilder& builder);
void lower_wmma_load(StepBuilder& builder);
void lower_wmma_store(StepBuilder& builder);

}  // namespace warpsim::sim::matrix
