#pragma once

#include <string>
#include <vector>

namespace warpsim::host {

/// Numba's `grid.sync()` calls two functions of NVIDIA's device runtime. If a unit declares them, this adds a unit that
/// defines them.
void supply_grid_group(std::vector<std::string>& units);

}  // namespace warpsim::host
