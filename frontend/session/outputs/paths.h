#pragma once

#include "frontend/request.h"

namespace warpsim::session {

/// Throws isa::InputError if two outputs, or an output and an input, are one file. Empty paths are passed over.
void refuse_clashing_paths(const Words& inputs, const Words& outputs);
/// The inputs are the source and config files. A buffer may be saved over the file that it came from.
void refuse_clashing_paths(const Request& request);

}  // namespace warpsim::session
