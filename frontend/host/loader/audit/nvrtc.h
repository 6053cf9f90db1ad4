#pragma once

#include <string_view>

#include "frontend/host/loader/audit/jumps.h"
#include "frontend/host/loader/audit/loaded_object.h"

namespace warpsim::loader {

/// NVRTC itself compiles, but it is made to add line information and to give PTX in place of a cubin or LTO IR.
/// Null for a function of `nvrtc` that stays as it is.
LazyFunction* nvrtc_replacement(const LoadedObject& nvrtc, std::string_view name);

}  // namespace warpsim::loader
