#pragma once

#include <cstdint>

#include "isa/module.h"

namespace warpsim::sim {

/// Whether the kernel, or a function that it may call, asks for the workspace of grid-wide synchronisation. Where no
/// host code says how to launch it, such a kernel needs Launch::cooperative.
bool uses_grid_workspace(const isa::Module& module, std::uint32_t kernel);

}  // namespace warpsim::sim
