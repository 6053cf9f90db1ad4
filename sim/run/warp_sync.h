#pragma once

#include "sim/block/block.h"

// Lanes that meet at a `*.sync` warp instruction, perhaps from different paths.
namespace warpsim::sim {

/// The threads reach the collective that ends segment `pc`. Groups that are whole run it, and the rest are blocked.
/// True if all have run and no other lane was released; otherwise their warps must settle.
bool sync_lanes(Block& block, Pc pc, const ThreadSet& threads);

/// Runs the collectives of the waiting groups that have become whole. The warp must settle afterwards.
void release_whole_groups(Block& block, unsigned warp);

}  // namespace warpsim::sim
