#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "isa/module.h"

namespace warpsim::inspect {

/// The control-flow graphs of these functions for Graphviz, with a dashed edge from each branch to where it rejoins.
std::string graphs_as_dot(const isa::Module& module, const std::vector<std::uint32_t>& functions);

}  // namespace warpsim::inspect
