#pragma once

#include "sim/ir/handler.h"

namespace warpsim::sim {

struct FilterResult {
  std::uint32_t thinned = 0;  ///< The chunks that have lost lanes.
  unsigned lanes = 0;         ///< How many are left.
};

/// Makes `kept` those of `threads` for which the predicate, xor `flip`, holds. The two sets may be one.
using GuardFilter = FilterResult (*)(const ThreadSet& threads, Slot predicate, ChunkMask flip, std::byte* registers,
                                     ThreadSet& kept);

GuardFilter guard_filter();

}  // namespace warpsim::sim
