#pragma once

#include <functional>
#include <string>

namespace warpsim::test {

/// Runs seeded kernels with the race checker's shortcuts and without, and holds their findings to the oracle's. Each
/// takes two buffers of 2,048 bytes, the distance between them, and a buffer of flags. Gives how many have a stale
/// read.
unsigned hold_to_oracle(const std::function<std::string(unsigned seed)>& kernel_for);

}  // namespace warpsim::test
