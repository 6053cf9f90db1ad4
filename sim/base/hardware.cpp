#include "sim/hardware.h"

#include <algorithm>

namespace warpsim::sim {

unsigned Hardware::occupancy(std::uint64_t block_threads, std::uint64_t shared_bytes) const {
  const std::uint64_t whole_warps = std::max<std::uint64_t>((block_threads + 31) / 32, 1) * 32;
  const std::uint64_t shared_granules = (shared_bytes + reserved_shared_bytes_per_block + 127) / 128 * 128;
  return std::min({std::uint64_t{blocks_per_multiprocessor}, threads_per_multiprocessor / whole_warps,
                   shared_bytes_per_multiprocessor / shared_granules});
}

unsigned hardware::occupancy(std::uint64_t block_threads, std::uint64_t shared_bytes) {
  return Hardware().occupancy(block_threads, shared_bytes);
}

}  // namespace warpsim::sim
