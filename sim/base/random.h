#pragma once

#include <cstdint>

namespace warpsim::sim {

/// Seeded numbers that are the same with every standard library, and cheap to seed for each block.
class Random {
 public:
  explicit Random(std::uint64_t seed = 0) : state_(seed) {}

  /// From 0 to `count - 1`. The mixing is SplitMix64's.
  std::uint32_t below(std::uint32_t count) {
    std::uint64_t bits = state_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return (bits >> 32) * count >> 32;
  }

 private:
  std::uint64_t state_;
};

}  // namespace warpsim::sim
