#pragma once

#include <string_view>

#include "frontend/trace/selection.h"

namespace warpsim::trace {

/// One row for each thread's access to `place`, which is `tile`, `tile[3]`, `tile[3:8]` or a generic address.
/// True if the trace was cut short. Throws isa::InputError.
bool write_touches(const Selection& selection, std::string_view place, const Sink& sink);

}  // namespace warpsim::trace
