#pragma once

#include <string>

#include "frontend/report/diagnostic.h"
#include "isa/error.h"
#include "frontend/support/terminal.h"

namespace warpsim::report {

/// Whether a file descriptor is a terminal that takes escape sequences.
bool support::is_terminal(int descriptor);
/// Whether it is, and NO_COLOR is unset.
bool support::wants_colour(int descriptor);

/// In the style of rustc, safe for a terminal, ending in a line feed.
std::string render(const Diagnostic& diagnostic, bool colour);
std::string render(const isa::InputError& error, bool colour);

}  // namespace warpsim::report
