#pragma once

#include <sys/types.h>

#include <vector>

namespace warpsim::support {

/// From now on, a process below this one that loses its parent becomes this one's child, and so stays in reach.
void adopt_orphans();
/// The processes below this one, at any depth.
std::vector<pid_t> descendants();
/// Returns when none is left, but for those of other users.
void kill_descendants();

}  // namespace warpsim::support
