#pragma once

#include "sim/block/block.h"

namespace warpsim::sim {

/// The bytes that a thread stores.
std::array<std::byte, 64> stored_bytes(const Block& block, const Step& step, unsigned thread);

/// If the access is a plain store, lets `count` threads from `first` on make theirs now and not only after the monitors
/// have seen it. The same bytes go to the same place, so a monitor can order a store but never change one.
void store_early(const Block& block, const Access& access, unsigned first, unsigned count,
                 bool are_consecutive = false);

}  // namespace warpsim::sim
