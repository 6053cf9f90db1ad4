#pragma once

#include <cstdint>

#include "isa/instruction.h"

namespace warpsim::sim {

/// The value that memory holds after an atomic, from the one before and the instruction's operands. All are raw bits;
/// what lies beyond the instruction's type is ignored, and is zero in the result.
using AtomicUpdate = std::uint64_t (*)(std::uint64_t old, std::uint64_t b, std::uint64_t c);

/// The operation of an `atom` or `red` whose address lies in `actual_space`; null if the form is not supported.
AtomicUpdate atomic_update(const isa::Instruction& instruction, isa::Type type, isa::Space actual_space);
inline AtomicUpdate atomic_update(const isa::Instruction& instruction, isa::Space actual_space) {
  return atomic_update(instruction, instruction.type(), actual_space);
}

}  // namespace warpsim::sim
