#pragma once

#include "sim/exec/libc/builtins.h"

namespace warpsim::sim {

/// The functions that kernels call to launch other kernels, by the names that nvcc gives them.
std::optional<Builtin> find_device_runtime_function(std::string_view name);

}  // namespace warpsim::sim
