#pragma once

#include <string>

#include "isa/module.h"

namespace warpsim::isa {

/// PTX that parses back to the same module.
std::string print_ptx(const Module& module);

/// One instruction with its guard, without the semicolon.
std::string print_instruction(const Module& module, CodePoint point);

}  // namespace warpsim::isa
