#pragma once

#include <vector>

#include "sim/ir/program.h"

namespace warpsim::sim {

/// By value: it is not fixed, and some segment may read it without having written it.
std::vector<bool> inherited_values(const Program& program);

/// For each segment that starts a function or follows a call: the values whose content there may be read later in
/// that function. Empty for other segments.
std::vector<std::vector<Value>> live_at_entries(const Program& program);

/// By value: on some path from the start of its function it is read before it is written.
std::vector<bool> possibly_unwritten(const Program& program);

}  // namespace warpsim::sim
