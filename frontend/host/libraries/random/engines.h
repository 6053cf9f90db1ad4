#pragma once

#include <array>
#include <cstdint>
#include <random>

// The pseudorandom engines, seeded as cuRAND's device API seeds them. `next` gives 32 bits, `skip` passes over that
// many of them, and `next_subsequence` jumps to the same place in the following subsequence.
namespace warpsim::libraries::random {

/// Marsaglia, "Xorshift RNGs" (2003). Subsequences lie 2^67 apart.
class Xorwow {
 public:
  using Bits = std::array<std::uint32_t, 5>;

  explicit Xorwow(std::uint64_t seed);
  std::uint32_t next();
  void skip(std::uint64_t count);
  void next_subsequence();

 private:
  Bits shifted_;
  std::uint32_t counter_;
};

/// L'Ecuyer, "Good parameters and implementations for combined multiple recursive random number generators" (1999).
/// Subsequences lie 2^76 apart.
class Mrg32k3a {
 public:
  using Triple = std::array<std::uint64_t, 3>;

  explicit Mrg32k3a(std::uint64_t seed);
  std::uint32_t next();
  /// In (0, 1]. It takes the place of a `next`.
  double next_fraction();
  void skip(std::uint64_t count);
  void next_subsequence();

 private:
  double step();

  std::array<Triple, 2> components_;
};

/// Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3" (2011): Philox4x32-10.
class Philox {
 public:
  explicit Philox(std::uint64_t seed) : key_(seed) {}
  std::uint32_t next();
  /// Only by whole blocks of four.
  void skip(std::uint64_t count) { position_ += count; }
  void next_subsequence() { ++subsequence_; }

 private:
  std::uint64_t key_, subsequence_ = 0, position_ = 0;
  std::array<std::uint32_t, 4> block_{};
};

/// Stands in for both of cuRAND's Mersenne Twisters, with other numbers than theirs.
class Twister {
 public:
  explicit Twister(std::uint64_t seed);
  std::uint32_t next() { return engine_(); }

 private:
  std::mt19937 engine_;
};

}  // namespace warpsim::libraries::random
