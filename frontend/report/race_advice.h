#pragma once

#include "frontend/report/wording.h"

// What would mend a race. Advice never asks for what is there already, nor for a barrier where it would hang.
namespace warpsim::report {

/// For unordered accesses by two warps of a block, two lanes in lockstep, or two blocks.
void advise_within_block(Wording& wording);
void advise_within_warp(Wording& wording);
void advise_between_blocks(Wording& wording);
/// If the code waits for a flag or takes a lock around the accesses, this says why that fails, and gives true.
bool advise_on_handover(Wording& wording);

/// Whether one of the two accesses is a cp.async.
bool involves_copy(const Wording& wording);
bool on_one_line(const Wording& wording);

}  // namespace warpsim::report
