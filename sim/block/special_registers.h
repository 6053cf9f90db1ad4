#pragma once

#include "sim/block/block.h"

namespace warpsim::sim {

/// Of any special register but the clocks.
std::uint64_t special_register(isa::SpecialRegister name, const Block& block, unsigned thread);

}  // namespace warpsim::sim
