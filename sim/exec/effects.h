#pragma once

#include <string>

#include "sim/block/monitor.h"

// Handlers that act on the block, or tell its monitors something.
namespace warpsim::sim::effects {

using Effect = void(const Operands& operands, const ThreadSet& threads, std::byte* registers, Block& block);

/// The meeting of a warp ahead of a matrix instruction, which needs all 32 lanes.
Effect gather_warp;
Effect fence;
Effect order_lanes;
Effect trap;
Effect arrive_in_cluster;
/// Only tells the monitors.
Handler announce(AsyncEvent event);
/// Stops the launch at an instruction that is given something which the hardware would not take.
[[noreturn]] void reject_operand(const Step& step, unsigned thread, Block& block, std::string reason);
/// Time is the number of instructions that the block has issued, so that a run repeats.
Effect read_clock;
/// The source is the address of a local variable that starts a new life.
Effect begin_variable;

/// The local memory of one thread that `alloca` can hand out.
constexpr std::uint32_t alloca_bytes = 64 * 1024;
/// The sources are the bytes taken so far and the bytes wanted, and the mode is their alignment. The results are where
/// the new bytes start and end.
Effect grow_stack;

}  // namespace warpsim::sim::effects
