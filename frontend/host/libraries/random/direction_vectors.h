#pragma once

#include <array>
#include <cstdint>

namespace warpsim::libraries::random {

constexpr unsigned most_dimensions = 20000;

/// One dimension of a Sobol sequence, as fractions of 64 bits. Their upper halves give the sequence of 32 bits.
struct SobolDimension {
  std::array<std::uint64_t, 64> directions;
  std::uint64_t first = 0;  ///< The scramble constant.
};

SobolDimension sobol_dimension(unsigned dimension, bool is_scrambled);

}  // namespace warpsim::libraries::random
