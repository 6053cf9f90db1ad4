#pragma once

#include "frontend/trace/selection.h"

namespace warpsim::trace {

/// Trace Event JSON, as ui.perfetto.dev opens it: a process per block, a track per warp, a microsecond per
/// instruction. True if the trace was cut short.
bool write_perfetto(const Selection& selection, const Sink& sink);

}  // namespace warpsim::trace
