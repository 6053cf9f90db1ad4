#pragma once

#include <vector>

#include "sim/decode/program.h"

namespace warpsim::sim {

/// By value that is not fixed: the segments that may read it without having written it.
std::vector<std::vector<Pc>> segments_that_inherit(const Program& program);

/// For each segment that starts a function or follows a call: the values whose content there may be read later in
/// that function. Empty for other segments.
std::vector<std::vector<Value>> live_at_entries(const Program& program);

}  // namespace warpsim::sim
