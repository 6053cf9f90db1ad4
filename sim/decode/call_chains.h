#pragma once

#include "sim/ir/program.h"

namespace warpsim::sim {

/// Fills Program::user_calls and Segment::user_call.
void number_call_chains(Program& program);

/// The chain of the function that the segment at `call` enters, where `chain` led to that segment.
std::uint32_t chain_after_call(const Program& program, std::uint32_t chain, Pc call);

}  // namespace warpsim::sim
