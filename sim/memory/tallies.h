#pragma once

#include <cstdint>
#include <vector>

#include "sim/memory/global_memory.h"

namespace warpsim::sim {

/// One worker's own sums for the allocations that a launch only adds 32-bit integers to, such as a histogram's bins.
/// Nobody can see those before the launch ends, so the workers need not fight over their cache lines.
class Tallies {
 public:
  /// Larger allocations are seldom fought over.
  static constexpr std::uint64_t largest = std::uint64_t{64} << 10;

  explicit Tallies(const std::vector<const Allocation*>& tallied) : tallied_(tallied) {}

  /// Where to add in place of the allocation's own bytes, or null.
  std::byte* sums_for(const Allocation* allocation);
  /// After the last block has stopped.
  void add_to_allocations() const;

 private:
  const std::vector<const Allocation*>& tallied_;
  std::vector<std::vector<std::uint32_t>> sums_;
};

}  // namespace warpsim::sim
