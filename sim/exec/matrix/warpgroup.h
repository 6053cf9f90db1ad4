#pragma once

#include "sim/exec/effects.h"

namespace warpsim::sim::matrix {

/// The immediate operands of a wgmma. They travel as the mode.
struct WarpgroupForm {
  std::uint32_t negates : 1;  ///< One of the factors, and so every product.
  std::uint32_t transposes_a : 1, transposes_b : 1, selector : 2, unused : 27;
};

/// wgmma.mma_async, where each warp computes its own 16 rows at once. See ProductSources.
effects::Effect multiply_in_warpgroup;

}  // namespace warpsim::sim::matrix
