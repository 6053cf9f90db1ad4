#include <bit>
#include <boost/math/special_functions/erf.hpp>
#include <numbers>

#include "frontend/host/libraries/random/direction_vectors.h"
#include "frontend/host/libraries/random/sequence.h"

namespace warpsim::libraries::random {
namespace {

/// A quasirandom point must keep its place among the others, so it goes through the inverse of the distribution
/// function.
double normal_of(std::uint64_t point, bool has_53_bits) {
  // The upper half mirrors the lower, where fractions are finer.
  const bool is_upper = point >> 63 != 0;
  if (is_upper) point = ~point;
  const double uniform = has_53_bits ? uniform_of_53(point >> 11) : (static_cast<double>(point >> 32) + 0.5) * 0x1p-32;
  using InDouble = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
  return (is_upper ? 1 : -1) * std::numbers::sqrt2 * boost::math::erfc_inv(2 * uniform, InDouble());
}

class Sobol : public Sequence {
 public:
  explicit Sobol(const Recipe& recipe) : has_64_bits_(recipe.has_64_bits()), position_(recipe.offset) {
    const bool is_scrambled =
        recipe.type == CURAND_RNG_QUASI_SCRAMBLED_SOBOL32 || recipe.type == CURAND_RNG_QUASI_SCRAMBLED_SOBOL64;
    for (unsigned index = 0; index < recipe.dimensions; ++index)
      dimensions_.push_back(sobol_dimension(index, is_scrambled));
  }

  /// All of the first dimension comes first, then all of the second, and so on.
  void fill(Output& output) override {
    const std::uint64_t count = output.bytes.size() / output.distribution.element_bytes / dimensions_.size();
    for (const SobolDimension& dimension : dimensions_) {
      std::uint64_t point = dimension.first, code = 0;
      for (std::uint64_t index = 0; index < count; ++index) {
        // A point is the sum of the directions that its Gray code names, and neighbours' codes differ in one bit.
        const std::uint64_t previous = std::exchange(code, gray_code(position_ + index));
        for (std::uint64_t bits = code ^ previous; bits != 0; bits &= bits - 1)
          point ^= dimension.directions[std::countr_zero(bits)];
        add(point, output);
      }
    }
    position_ += count;
  }
  std::uint64_t next_offset() const override { return position_; }

 private:
  std::uint64_t gray_code(std::uint64_t index) const {
    if (!has_64_bits_) index = static_cast<std::uint32_t>(index);
    return index ^ index >> 1;
  }

  void add(std::uint64_t point, Output& output) const {
    const Distribution& wanted = output.distribution;
    const std::uint32_t upper = point >> 32;
    if (wanted.kind == Distribution::Kind::bits) return output.add_bits(has_64_bits_ ? point : upper);
    if (wanted.is_gaussian()) return output.add(normal_of(point, has_64_bits_ && wanted.is_wide()));
    if (!wanted.is_wide() && wanted.kind == Distribution::Kind::uniform) return output.add(uniform_of(upper));
    output.add(has_64_bits_ ? uniform_of_53(point >> 11) : (upper + 1.0) * 0x1p-32);
  }

  bool has_64_bits_;
  std::uint64_t position_;
  std::vector<SobolDimension> dimensions_;
};

}  // namespace

std::unique_ptr<Sequence> sobol_sequence(const Recipe& recipe) { return std::make_unique<Sobol>(recipe); }

}  // namespace warpsim::libraries::random
