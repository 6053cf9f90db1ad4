#pragma once

#include "sim/block/barriers.h"

namespace warpsim::sim {

/// A warp's stack as users see it: lanes that wait stand at the instruction that holds them.
std::vector<StackEntry> describe_stack(const Block& block, const Barriers& barriers, unsigned warp);

WarpState describe_warp(const Block& block, const Barriers& barriers, unsigned warp);

}  // namespace warpsim::sim
