#include "sim/check/race/shadow.h"

#include <thread>

namespace warpsim::sim {

void Line::wait() {
  constexpr unsigned spins_before_yield = 1024;
  for (unsigned spins = 1; std::atomic_ref(locked).load(std::memory_order_relaxed) != 0; ++spins) {
    if (spins % spins_before_yield == 0) std::this_thread::yield();
  }
}

}  // namespace warpsim::sim
