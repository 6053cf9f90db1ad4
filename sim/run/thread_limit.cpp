#include <sys/resource.h>

#include <algorithm>
#include <limits>

#include "sim/workers.h"

namespace warpsim::sim {

// TBB ends the process if it cannot start a thread, and each reserves address space for its stack and its heap.
unsigned most_threads() {
  constexpr rlim_t bytes_per_thread = rlim_t{128} << 20;
  rlimit space{};
  getrlimit(RLIMIT_AS, &space);
  return std::clamp<rlim_t>(space.rlim_cur / bytes_per_thread, 1, std::numeric_limits<unsigned>::max());
}

}  // namespace warpsim::sim
