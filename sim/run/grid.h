#pragma once

#include <functional>

#include "sim/device.h"
#include "sim/run/interpreter.h"

namespace warpsim::sim {

/// Runs all the blocks of a launch on its workers. `equip` gives each new interpreter its monitors.
LaunchResult run_grid(LaunchContext& context, const std::function<void(Interpreter&)>& equip);

}  // namespace warpsim::sim
