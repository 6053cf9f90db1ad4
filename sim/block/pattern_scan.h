#pragma once

#include "sim/ir/address_pattern.h"
#include "sim/ir/step.h"

namespace warpsim::sim {

/// Fits a pattern to the addresses that a memory step's threads have now.
using PatternFit = void (*)(AddressPattern& pattern, const Step& step, const ThreadSet& threads,
                            const std::byte* registers);

struct PatternScans {
  /// Makes the pattern of exactly these threads.
  PatternFit make;
  /// Keeps the pattern if it still holds, as it mostly does from lap to lap and from block to block.
  PatternFit update;
};

PatternScans pattern_scans();

}  // namespace warpsim::sim
