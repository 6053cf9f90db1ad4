#pragma once

#include <string>
#include <string_view>

#include "frontend/host/loader/audit/jumps.h"

// Our libraries, which lie beside this one.
namespace warpsim::loader {

constexpr const char* runtime_library = "libwarpsim_runtime.so";

bool is_stand_in(std::string_view name);
/// Where our library is, if `file` has the name of one of NVIDIA's that we stand in for. Otherwise null.
const char* stand_in_for(std::string_view file);

/// Our function of that name in that library, which is loaded into the program at the first call. One that we lack is
/// refused then. The result lives as long as the process.
LazyFunction& stand_in_function(std::string_view library, std::string_view name);

}  // namespace warpsim::loader
