#pragma once

#include "sim/run/repetition.h"

namespace warpsim::sim {

/// A block that can never finish, with what it reads while it spins.
struct StuckBlock {
  Suspect* suspect = nullptr;
  Reads reads{};

  Interpreter& interpreter() const { return suspect->interpreter; }
};

/// The finding for blocks that wait or spin for ever. `unstarted` more blocks cannot become resident.
Finding describe_deadlock(std::span<const StuckBlock> blocks, std::uint64_t unstarted);

/// Runs blocks whose lanes starve on the stack under the independent model, unseen, and says whether they finish.
/// Global memory is left as it was, and the blocks are of no more use.
std::optional<bool> finishes_independently(std::span<const StuckBlock> blocks, const RepetitionProbe& probe);

}  // namespace warpsim::sim
