#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "frontend/debugger/model/scene.h"

namespace warpsim::debugger {

/// The instructions at which a warp enters a location: `FILE:LINE`, `*PC`, a label or a function.
std::vector<trace::Pc> find_location(const Scene& scene, std::string_view location);

/// Turns `LINE` into `FILE:LINE` with the file that the focus is in. A line between two that have code becomes the
/// later.
std::string complete_location(const Scene& scene, std::string_view location);

/// Into Program::files: the focused warp's, or the kernel's once that has exited.
std::uint32_t current_file(const Scene& scene);

}  // namespace warpsim::debugger
