#pragma once

#include <optional>
#include <string>

#include "sim/block/block.h"

namespace warpsim::sim {

/// A 32-bit index, in decimal.
struct WrappedIndex {
  std::string exact, as_used;
};

/// For a thread whose access at `step` is faulty: an index in its address whose arithmetic has wrapped round, if any.
std::optional<WrappedIndex> find_wrapped_index(const Step& step, unsigned thread, Block& block);

}  // namespace warpsim::sim
