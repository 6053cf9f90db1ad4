#pragma once

#include <string>

#include "frontend/trace/selection.h"

namespace warpsim::trace {

struct Comparison {
  bool differs = false;
  bool truncated = false;  ///< One of the traces was cut short.
  std::string text;        ///< Safe for a terminal.
};

/// Compares what each thread computed, whatever the schedule, model or warp size. Of the first block that differs, it
/// names the difference that comes first in the selected trace. Throws isa::InputError if the launches are not alike.
Comparison compare(const Selection& selection, const std::string& other_path);

}  // namespace warpsim::trace
