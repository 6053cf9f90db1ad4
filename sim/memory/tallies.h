#pragma once

#include <cstdint>
#include <vector>

#include "sim/memory/global_memory.h"

namespace warpsim::sim {

/// One worker's own sums for the allocations that a launch only adds 32-bit integers to, such as a histogram's bins.
/// So the workers need not fight over their cache lines. Nothing in such a kernel orders one block after another, so
/// only the block that added can tell, and it settles the sums before any other access to those bytes.
class Tallies {
 public:
  /// Larger allocations are seldom fought over.
  static constexpr std::uint64_t largest = std::uint64_t{64} << 10;

  explicit Tallies(const std::vector<const Allocation*>& tallied) : tallied_(tallied) {}

  /// Where to add in place of the allocation's own bytes, or null.
  std::byte* sums_for(const Allocation* allocation);
  /// Before an access that is no such addition.
  void settle(const Allocation* allocation) {
    if (!sums_.empty()) [[unlikely]]
      stop_summing(allocation);
  }
  /// After the last block has stopped.
  void add_to_allocations() const;

 private:
  void stop_summing(const Allocation* allocation);
  void add_to_allocation(std::size_t index) const;

  std::vector<const Allocation*> tallied_;
  std::vector<std::vector<std::uint32_t>> sums_;
};

}  // namespace warpsim::sim
