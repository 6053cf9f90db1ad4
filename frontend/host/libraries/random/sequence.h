#pragma once

#include <curand.h>

#include <memory>

#include "frontend/host/libraries/random/distribution.h"

namespace warpsim::libraries::random {

/// All that decides which numbers a generator gives.
struct Recipe {
  curandRngType_t type;
  curandOrdering_t ordering;
  std::uint64_t seed = 0, offset = 0;
  unsigned dimensions = 1;

  bool is_quasi() const { return type >= CURAND_RNG_QUASI_DEFAULT; }
  bool is_twister() const { return type == CURAND_RNG_PSEUDO_MTGP32 || type == CURAND_RNG_PSEUDO_MT19937; }
  bool has_64_bits() const { return type == CURAND_RNG_QUASI_SOBOL64 || type == CURAND_RNG_QUASI_SCRAMBLED_SOBOL64; }
};

/// The numbers of one recipe, from its offset on.
class Sequence {
 public:
  virtual ~Sequence() = default;

  virtual void fill(Output& output) = 0;
  /// Where the generator goes on if its recipe changes.
  virtual std::uint64_t next_offset() const = 0;
};

std::unique_ptr<Sequence> pseudorandom_sequence(const Recipe& recipe);
std::unique_ptr<Sequence> sobol_sequence(const Recipe& recipe);

}  // namespace warpsim::libraries::random
