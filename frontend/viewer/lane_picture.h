#pragma once

#include <string>

#include "frontend/trace/selection.h"

namespace warpsim::viewer {

/// A column per thread and a row per run of a source line, then the block's counts. Empty if no row is selected.
std::string draw_lanes_over_time(const trace::Selection& selection, const trace::NumberSet& lines, bool with_stack);

}  // namespace warpsim::viewer
