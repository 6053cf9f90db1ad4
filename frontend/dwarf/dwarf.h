#pragma once

#include "isa/symbols/debug_info.h"

namespace warpsim::dwarf {

/// What the DWARF in a module's PTX says. If that is damaged or unknown, it says nothing, and `problem` says why.
isa::debug::Info read(const isa::Module& module, std::string& problem);
/// The same, with a warning on standard error for the problem.
isa::debug::Info read_or_warn(const isa::Module& module);

}  // namespace warpsim::dwarf
