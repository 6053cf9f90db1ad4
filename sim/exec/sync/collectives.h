#pragma once

#include "sim/ir/step.h"

// The handlers of Category::collective. In each warp, the threads that one is given are one group. In a warp of 64, a
// 32-bit mask speaks of the lane's own half.
namespace warpsim::sim {

Handler shuffle_handler(const isa::Instruction& instruction);
Handler vote_handler(const isa::Instruction& instruction);
Handler match_handler(const isa::Instruction& instruction);
Handler redux_handler(const isa::Instruction& instruction);
Handler active_mask_handler();
Handler elect_handler();

}  // namespace warpsim::sim
