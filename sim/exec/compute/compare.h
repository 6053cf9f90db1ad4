#pragma once

#include "sim/exec/compute/float_mode.h"

namespace warpsim::sim::compute {

// A comparison is the set of relations for which it holds. These flags follow those of float_mode in a Mode.
constexpr u32 less = 1 << flag::count, equal = less << 1, greater = less << 2, unordered = less << 3;

template <class T>
u32 relation_of(T a, T b) {
  return a < b ? less : a > b ? greater : a == b ? equal : unordered;
}

Mode comparison_mode(const isa::Instruction& inst);

}  // namespace warpsim::sim::compute
