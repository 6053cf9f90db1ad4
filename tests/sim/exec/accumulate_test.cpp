#include "sim/exec/matrix/accumulate.h"

#include <doctest/doctest.h>

#include <bit>
#include <cmath>
#include <random>
#include <span>

namespace warpsim::sim::matrix {
namespace {

TEST_CASE("a product of matrices has the same bits in single precision") {
  using isa::Type;
  std::mt19937 random(1);
  const auto number = [&](int bits, int least_exponent, int exponents) {
    // The largest significands are those that could overflow a sum.
    const int significand = random() % 4 == 0 ? (1 << bits) - 1 : static_cast<int>(random() % (1U << bits));
    return random() % 16 == 0 ? 0
                              : std::ldexp(random() % 8 == 0 ? -significand : significand,
                                           least_exponent + static_cast<int>(random() % exponents));
  };
  for (unsigned round = 0; round < 600; ++round) {
    const Type factor = round % 3 == 0 ? Type::tf32 : Type::f16, sum = round % 3 == 2 ? Type::f16 : Type::f32;
    const int spread = 1 << random() % 5;
    const int least =
        factor == Type::tf32 ? -70 + static_cast<int>(random() % 110) : -24 + static_cast<int>(random() % 14);
    Matrices fast{{16, 8, 16}};
    for (double& element : std::span(fast.a).first(256)) element = number(11, least, spread);
    for (double& element : std::span(fast.b).first(128)) element = number(11, least, spread);
    for (double& element : fast.sums)
      element = sum == Type::f16 ? number(11, least, spread) : number(24, std::min(2 * least, 70), spread);
    Matrices plain = fast;
    accumulate_aligned(fast, factor, sum, 16, /*shortcuts=*/true);
    accumulate_aligned(plain, factor, sum, 16, /*shortcuts=*/false);
    using Bits = std::array<std::uint64_t, 256>;
    CHECK_MESSAGE(std::bit_cast<Bits>(fast.sums) == std::bit_cast<Bits>(plain.sums), "round ", round);
  }
}

}  // namespace
}  // namespace warpsim::sim::matrix
