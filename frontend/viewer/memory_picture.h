#pragma once

#include <string>

#include "frontend/trace/selection.h"

namespace warpsim::viewer {

/// For each load and store, the sectors or banks of its first request, and the totals of all. Empty if there is none.
std::string draw_accesses(const trace::Selection& selection, const trace::NumberSet& lines);

}  // namespace warpsim::viewer
