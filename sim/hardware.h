#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "sim/launch.h"

/// The limits of an NVIDIA H100. Those that differ from GPU to GPU are also fields of Hardware, below.
namespace warpsim::sim::hardware {

constexpr unsigned multiprocessors = 132;
constexpr unsigned blocks_per_multiprocessor = 32;
constexpr unsigned threads_per_multiprocessor = 2048;
constexpr unsigned shared_bytes_per_multiprocessor = 233472;
constexpr unsigned reserved_shared_bytes_per_block = 1024;
constexpr unsigned shared_bytes_per_block = 232448;
constexpr unsigned default_shared_bytes_per_block = 48 * 1024;  ///< A program must ask for more.
constexpr unsigned local_bytes_per_thread = 512 * 1024;
constexpr unsigned constant_bytes = 64 * 1024;
constexpr unsigned threads_per_block = 1024;
constexpr unsigned barriers_per_block = 16;
constexpr unsigned threads_per_warpgroup = 128;
constexpr unsigned portable_blocks_per_cluster = 8, blocks_per_cluster = 16;  ///< A program must ask for over 8.
constexpr Dim3 largest_block{1024, 1024, 64};
constexpr Dim3 largest_grid{0x7fffffff, 65535, 65535};

/// How many such blocks one multiprocessor holds. Registers are not counted: PTX does not fix their number.
unsigned occupancy(std::uint64_t block_threads, std::uint64_t shared_bytes);

}  // namespace warpsim::sim::hardware

namespace warpsim::sim {

/// The GPU that a Device models. By default it is an H100.
struct Hardware {
  std::string name = "H100";
  unsigned multiprocessors = hardware::multiprocessors;
  unsigned blocks_per_multiprocessor = hardware::blocks_per_multiprocessor;
  unsigned threads_per_multiprocessor = hardware::threads_per_multiprocessor;
  unsigned shared_bytes_per_multiprocessor = hardware::shared_bytes_per_multiprocessor;
  unsigned reserved_shared_bytes_per_block = hardware::reserved_shared_bytes_per_block;
  unsigned shared_bytes_per_block = hardware::shared_bytes_per_block;
  std::uint64_t memory_bytes = std::uint64_t{80} << 30;
  unsigned compute_capability = 80;  ///< The default GPU has an H100's limits, but offers only sm_80's instructions.

  /// As hardware::occupancy.
  unsigned occupancy(std::uint64_t block_threads, std::uint64_t shared_bytes) const;
};

/// `sm_75` and so on, for those that `hardware_of` knows.
std::vector<std::string> architectures();
/// The best known GPU of an architecture, or the default one for an empty name. Throws isa::InputError.
Hardware hardware_of(std::string_view architecture);

}  // namespace warpsim::sim
