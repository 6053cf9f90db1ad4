#pragma once

#include <string>

#include "frontend/report/diagnostic.h"
#include "isa/error.h"

namespace warpsim::report {

/// In the style of rustc, safe for a terminal, ending in a line feed.
std::string render(const Diagnostic& diagnostic, bool colour);
std::string render(const isa::InputError& error, bool colour);

}  // namespace warpsim::report
