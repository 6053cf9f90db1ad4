#pragma once

#include "isa/instruction.h"

// An instruction's part in the memory model of PTX.
namespace warpsim::isa {

/// Of data: neither a parameter's nor a local variable's.
bool is_data_access(const Instruction& instruction);
/// A volatile or atomic access.
bool is_strong(const Instruction& instruction);
bool is_compare_and_swap(const Instruction& instruction);
/// A fence that orders memory, or an access with that half of a fence built in.
bool releases(const Instruction& instruction);
bool acquires(const Instruction& instruction);
/// Only the threads of its own block can count on it.
bool has_block_scope(const Instruction& instruction);

}  // namespace warpsim::isa
