#pragma once

#include <memory>

#include "sim/block/block.h"

namespace warpsim::sim {

/// Counts the sectors of global and the bank wavefronts of shared loads and stores, by instruction.
std::unique_ptr<Monitor> make_memory_profile(const Block& block);

}  // namespace warpsim::sim
