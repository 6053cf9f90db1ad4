#pragma once

#include <string>

#include "frontend/trace/selection.h"

namespace warpsim::viewer {

struct Page {
  std::string html;
  bool truncated = false;  ///< The trace was cut short.
};

/// One self-contained HTML page of a trace, under 10 MB unless the kernel's code alone is near that.
/// Throws isa::InputError.
Page page_of(const trace::Selection& selection);

}  // namespace warpsim::viewer
