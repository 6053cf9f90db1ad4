#pragma once

#include <span>

#include "sim/ir/program.h"

// Each shared variable normally has a window of 1 MiB. But a matrix descriptor holds 18 bits of an address, and in a
// cluster the top byte is a rank. A kernel that uses either has its variables packed into the addresses that are left,
// with gaps as wide as those allow, so that an overrun still lands outside every variable.
namespace warpsim::sim {

/// Gives Program::shared their starts, after noting in the program what the `functions` ask of shared memory.
/// `alignments` is by window.
void lay_out_shared(Program& program, std::span<const std::uint32_t> functions,
                    std::span<const std::uint32_t> alignments);

}  // namespace warpsim::sim
