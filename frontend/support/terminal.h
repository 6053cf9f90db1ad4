#pragma once

namespace warpsim::support {

/// Whether a file descriptor is a terminal that takes escape sequences.
bool is_terminal(int descriptor);
/// Whether it is, and NO_COLOR is unset.
bool wants_colour(int descriptor);

}  // namespace warpsim::support
