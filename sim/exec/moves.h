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
/// Whether a 32-bit source is at least `bound`.
Binding at_least(std::uint32_t bound);
Binding both_predicates();

}  // namespace warpsim::sim::moves
