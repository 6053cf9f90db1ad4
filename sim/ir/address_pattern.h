#pragma once

#include <cstdint>

#include "sim/ir/threads.h"

namespace warpsim::sim {

/// What holds in each half of every whole chunk.
enum class Shape : std::uint8_t { scattered, consecutive, same };

/// The addresses of some threads, as distances from one place. It serves every access by those threads, or by some of
/// them, whose addresses differ from these by a constant. Such an access needs one bounds check and no work per lane.
struct AddressPattern {
  std::int32_t* distances = nullptr;  ///< By thread, aligned; 0 for the other lanes of occupied chunks.
  std::int64_t lowest = 0;
  std::uint64_t span = 0;   ///< From the first byte that it touches to just past the last.
  std::uint64_t scans = 0;  ///< How often the distances have been measured anew.
  unsigned leader = 0;      ///< A thread of the access at hand.
  Shape shape = Shape::scattered;
  std::uint8_t bytes = 0, index_shift = 0;  ///< Of the step that made it.
  bool is_regular = false;                  ///< All distances fit 32 bits and keep the alignment.
  ThreadSet threads;
};

}  // namespace warpsim::sim
