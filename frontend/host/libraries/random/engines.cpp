// A step of Xorwow or of Mrg32k3a is a linear map of its state, so a jump is a power of that map's matrix.
#include "frontend/host/libraries/random/engines.h"

#include <algorithm>

namespace warpsim::libraries::random {
namespace {

/// A linear map is kept as the images of the unit vectors. `Map::operator()` applies it.
template <class Map>
Map squared(const Map& map) {
  Map result = map;
  for (auto& image : result.images) image = map(image);
  return result;
}

template <class Map>
Map to_power_of_two(Map map, int exponent) {
  for (; exponent > 0; --exponent) map = squared(map);
  return map;
}

template <class Map, class State>
State repeated(Map map, std::uint64_t count, State state) {
  for (; count != 0; count /= 2, map = squared(map)) {
    if (count % 2 == 1) state = map(state);
  }
  return state;
}

struct BitMap {
  std::array<Xorwow::Bits, 160> images;

  Xorwow::Bits operator()(const Xorwow::Bits& bits) const {
    Xorwow::Bits sum{};
    for (std::size_t bit = 0; bit < images.size(); ++bit) {
      if ((bits[bit / 32] >> bit % 32 & 1) != 0) std::ranges::transform(sum, images[bit], sum.begin(), std::bit_xor{});
    }
    return sum;
  }
};

constexpr std::uint32_t weyl_step = 362437;

Xorwow::Bits xorshift(const Xorwow::Bits& v) {
  const std::uint32_t t = v[0] ^ v[0] >> 2;
  return {v[1], v[2], v[3], v[4], v[4] ^ v[4] << 4 ^ t ^ t << 1};
}

BitMap xorshift_map() {
  BitMap map{};
  for (std::size_t bit = 0; bit < map.images.size(); ++bit) {
    Xorwow::Bits unit{};
    unit[bit / 32] = 1U << bit % 32;
    map.images[bit] = xorshift(unit);
  }
  return map;
}

struct ModularMap {
  std::uint64_t modulus;
  std::array<Mrg32k3a::Triple, 3> images;

  Mrg32k3a::Triple operator()(const Mrg32k3a::Triple& state) const {
    Mrg32k3a::Triple sum{};
    for (int i = 0; i < 3; ++i) {
      for (int j = 0; j < 3; ++j) sum[i] = (sum[i] + images[j][i] * state[j]) % modulus;
    }
    return sum;
  }
};

constexpr std::uint64_t m1 = 4294967087, m2 = 4294944443;
constexpr std::array<ModularMap, 2> recurrences{{{m1, {{{0, 0, m1 - 810728}, {1, 0, 1403580}, {0, 1, 0}}}},
                                                 {m2, {{{0, 0, m2 - 1370589}, {1, 0, 0}, {0, 1, 527612}}}}}};

std::uint32_t low(std::uint64_t value) { return static_cast<std::uint32_t>(value); }
std::uint32_t high(std::uint64_t value) { return value >> 32; }

}  // namespace

Xorwow::Xorwow(std::uint64_t seed) {
  const std::uint32_t a = 1099087573U * (low(seed) ^ 0xaad26b49), b = 2591861531U * (high(seed) ^ 0xf7dcefdd);
  shifted_ = {123456789 + a, 362436069 ^ a, 521288629 + b, 88675123 ^ b, 5783321 + a};
  counter_ = 6615241 + a + b;
}

std::uint32_t Xorwow::next() {
  shifted_ = xorshift(shifted_);
  counter_ += weyl_step;
  return shifted_.back() + counter_;
}

void Xorwow::skip(std::uint64_t count) {
  shifted_ = repeated(xorshift_map(), count, shifted_);
  counter_ += weyl_step * low(count);
}

void Xorwow::next_subsequence() {
  static const BitMap jump = to_power_of_two(xorshift_map(), 67);
  shifted_ = jump(shifted_);
}

Mrg32k3a::Mrg32k3a(std::uint64_t seed) {
  constexpr std::uint64_t start = 12345;
  const std::uint64_t a = seed == 0 ? start : start * (low(seed) ^ 0x55555555);
  const std::uint64_t b = seed == 0 ? start : start * (high(seed) ^ 0xaaaaaaaa);
  components_ = {{{a % m1, b % m1, a % m1}, {b % m2, a % m2, b % m2}}};
}

double Mrg32k3a::step() {
  components_ = {recurrences[0](components_[0]), recurrences[1](components_[1])};
  const std::uint64_t first = components_[0].back(), second = components_[1].back();
  return static_cast<double>(first > second ? first - second : first + m1 - second);
}

// The factor stretches 1 to m1 over all 32 bits.
std::uint32_t Mrg32k3a::next() { return static_cast<std::uint32_t>(step() * 1.000000048662); }
double Mrg32k3a::next_fraction() { return step() * (1.0 / m1); }

void Mrg32k3a::skip(std::uint64_t count) {
  components_ = {repeated(recurrences[0], count, components_[0]), repeated(recurrences[1], count, components_[1])};
}

void Mrg32k3a::next_subsequence() {
  static const std::array jumps{to_power_of_two(recurrences[0], 76), to_power_of_two(recurrences[1], 76)};
  components_ = {jumps[0](components_[0]), jumps[1](components_[1])};
}

std::uint32_t Philox::next() {
  if (position_ % 4 == 0) {
    block_ = {low(position_ / 4), high(position_ / 4), low(subsequence_), high(subsequence_)};
    for (std::uint32_t round = 0; round < 10; ++round) {
      const std::uint64_t a = std::uint64_t{0xd2511f53} * block_[0], b = std::uint64_t{0xcd9e8d57} * block_[2];
      block_ = {high(b) ^ block_[1] ^ (low(key_) + round * 0x9e3779b9), low(b),
                high(a) ^ block_[3] ^ (high(key_) + round * 0xbb67ae85), low(a)};
    }
  }
  return block_[position_++ % 4];
}

Twister::Twister(std::uint64_t seed) {
  std::seed_seq words{low(seed), high(seed)};
  engine_.seed(words);
}

}  // namespace warpsim::libraries::random
