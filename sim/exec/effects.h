#pragma once

#include "sim/exec/handler.h"

// Handlers that act on the block, or tell its monitors something.
namespace warpsim::sim::effects {

using Effect = void(const Operands& operands, const ThreadSet& threads, std::byte* registers, Block& block);

Effect nothing;
Effect fence;
Effect order_lanes;
Effect trap;
/// Time is the number of instructions that the block has issued, so that a run repeats.
Effect read_clock;
/// The source is the address of a local variable that starts a new life.
Effect begin_variable;

}  // namespace warpsim::sim::effects
