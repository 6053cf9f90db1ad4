#pragma once

#include <memory>

#include "sim/block/block.h"

namespace warpsim::sim {

/// Follows values that were never written through registers and memory, and reports where one matters.
/// Registers are watched only once a block has fetched such a value.
std::unique_ptr<Monitor> make_init_checker(Block& block);

}  // namespace warpsim::sim
