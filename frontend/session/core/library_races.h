#pragma once

#include "isa/module.h"
#include "sim/finding.h"

namespace warpsim::session {

/// Whether a race belongs to the decoupled look-back of CUB and Thrust, in which a block spins on the status words of
/// earlier blocks. Those words are volatile or relaxed, and a dependence rather than a fence keeps a block from
/// overwriting what earlier ones must still read. That is meant, and not the user's to mend.
bool is_library_look_back(const sim::Finding& finding, const isa::Function& kernel);

}  // namespace warpsim::session
