// Boost has the first 3,667 of Joe and Kuo's dimensions, which are cuRAND's too. Each later one takes the next
// irreducible polynomial and random initial numbers, as in Faure and Lemieux, "Irreducible Sobol' sequences in prime
// power bases" (2016).
#include "frontend/host/libraries/random/direction_vectors.h"

#include <bit>
#include <boost/random/sobol.hpp>
#include <random>
#include <vector>

namespace warpsim::libraries::random {
namespace {

using JoeAndKuo = boost::random::default_sobol_table;
constexpr std::uint64_t half = std::uint64_t{1} << 63;

std::uint32_t carryless_product(std::uint32_t a, std::uint32_t b) {
  std::uint32_t product = 0;
  for (; a != 0; a &= a - 1) product ^= b << std::countr_zero(a);
  return product;
}

/// The irreducible ones of degrees 16 to 18, by a sieve. Boost's end with degree 15.
std::vector<std::uint32_t> later_polynomials() {
  constexpr int bits = 19;
  std::vector<bool> is_reducible(1 << bits);
  std::vector<std::uint32_t> found;
  for (std::uint32_t factor = 3; factor < is_reducible.size(); factor += 2) {
    if (is_reducible[factor]) continue;
    if (factor >> 16 != 0) found.push_back(factor);
    for (std::uint32_t other = 3; std::bit_width(factor) + std::bit_width(other) - 1 <= bits; other += 2)
      is_reducible[carryless_product(factor, other)] = true;
  }
  return found;
}

std::uint32_t polynomial_of(unsigned dimension) {
  if (dimension < JoeAndKuo::max_dimension) return JoeAndKuo::polynomial(dimension - 1);
  static const auto& later = *new std::vector(later_polynomials());
  return later[dimension - JoeAndKuo::max_dimension];
}

/// Bratley and Fox's recurrence (Algorithm 659).
void extend(std::array<std::uint64_t, 64>& directions, std::uint32_t polynomial, unsigned degree) {
  for (unsigned i = degree; i < directions.size(); ++i) {
    directions[i] = directions[i - degree] >> degree;
    for (unsigned back = 1; back <= degree; ++back) {
      if ((polynomial >> (degree - back) & 1) != 0) directions[i] ^= directions[i - back];
    }
  }
}

/// Matousek's linear scrambling: each bit flips a random choice of the less significant ones.
void scramble(SobolDimension& dimension, std::mt19937_64& random) {
  std::array<std::uint64_t, 64> flips{};
  for (unsigned bit = 0; bit < flips.size(); ++bit) flips[bit] = (random() | half) >> (63 - bit);
  for (std::uint64_t& direction : dimension.directions) {
    std::uint64_t bits = std::exchange(direction, 0);
    for (; bits != 0; bits &= bits - 1) direction ^= flips[std::countr_zero(bits)];
  }
  dimension.first = random();
}

}  // namespace

SobolDimension sobol_dimension(unsigned dimension, bool is_scrambled) {
  std::mt19937_64 random(dimension);
  SobolDimension result{};
  if (dimension == 0) {
    for (unsigned i = 0; i < result.directions.size(); ++i) result.directions[i] = half >> i;
  } else {
    const std::uint32_t polynomial = polynomial_of(dimension);
    const unsigned degree = std::bit_width(polynomial) - 1;
    for (unsigned i = 0; i < degree; ++i) {
      const std::uint64_t initial =
          dimension < JoeAndKuo::max_dimension ? JoeAndKuo::minit(dimension - 1, i) : random() | 1;
      result.directions[i] = initial << (63 - i);
    }
    extend(result.directions, polynomial, degree);
  }
  if (is_scrambled) scramble(result, random);
  return result;
}

}  // namespace warpsim::libraries::random
