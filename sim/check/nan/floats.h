#pragma once

#include <cstdint>
#include <string>

#include "isa/type.h"

namespace warpsim::sim {

/// The floats that one register of a type holds: one, two if they are packed, and none if it is an integer.
///
/// The head of a float is the 15 bits below its sign. In every format they are enough to tell the NaNs that arithmetic
/// makes, so a NaN is where its head is: in the upper word of a double that is shuffled in halves, or in a float that
/// is cut down to a bfloat16.
class Floats {
 public:
  static constexpr std::uint64_t lowest_head = 0x7fff;

  explicit Floats(isa::Type type);

  unsigned count() const { return count_; }
  std::uint64_t head(unsigned element) const { return lowest_head << ((element + 1) * bits_ - 16); }
  bool is_nan(std::uint64_t word, unsigned element) const { return magnitude(word, element) > infinity_; }
  bool is_infinite(std::uint64_t word, unsigned element) const { return magnitude(word, element) == infinity_; }
  /// The heads of those that are NaNs.
  std::uint64_t nan_heads(std::uint64_t word) const {
    std::uint64_t heads = 0;
    for (unsigned element = 0; element < count_; ++element) heads |= is_nan(word, element) ? head(element) : 0;
    return heads;
  }
  double value(std::uint64_t word, unsigned element) const;
  /// With as few digits as tell it from its neighbours.
  std::string text(double value) const;

 private:
  std::uint64_t magnitude(std::uint64_t word, unsigned element) const {
    return word >> element * bits_ & ~std::uint64_t{0} >> (65 - bits_);
  }

  unsigned count_ = 0, bits_ = 32, fraction_bits_ = 23;
  std::uint64_t infinity_ = 0;
};

}  // namespace warpsim::sim
