#pragma once

#include "sim/ir/step.h"

// Handlers for what the decoder adds around instructions.
namespace warpsim::sim::moves {

Binding convert(Width to, Width from, bool is_signed);
Binding add(Width width);
/// Gives zero whatever its one source holds.
Binding clear(Width width);
Binding invert_predicate();
/// The sources are a 64-bit word and, for insert, a value of `type` that replaces its bytes from `byte` on.
Binding extract(isa::Type type, unsigned byte);
Binding insert(isa::Type type, unsigned byte);
Binding is_in_space(isa::Space space);
/// The sources are a shared address, which may be generic, and a rank.
Binding with_rank(Width width);
Binding rank_of(Width width);
/// Whether a generic address, the first source, lies in the shared memory of the block whose rank is the second.
Binding is_in_block();
/// The address of a lane's word, from that of the first and the lane.
Binding word_of_lane();
/// Whether a 32-bit source is at least `bound`.
Binding at_least(std::uint32_t bound);
Binding both_predicates();

}  // namespace warpsim::sim::moves
