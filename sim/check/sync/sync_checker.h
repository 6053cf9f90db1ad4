#pragma once

#include <memory>

#include "sim/block/block.h"

namespace warpsim::sim {

/// Reports barrier divergence and wrong `*.sync` masks.
std::unique_ptr<Monitor> make_sync_checker(Block& block);

}  // namespace warpsim::sim
