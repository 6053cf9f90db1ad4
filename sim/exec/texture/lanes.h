#pragma once

#include <array>
#include <cmath>

#include "sim/ir/chunk.h"

namespace warpsim::sim::texture {

/// A value for each lane of a chunk. A fetch works on all 32, idle ones too, so that its loops vectorise.
template <class T>
using Lanes = std::array<T, chunk_lanes>;

template <class Value>
auto by_lane(Value&& value) {
  Lanes<decltype(value(0U))> lanes;
  for (unsigned lane = 0; lane < chunk_lanes; ++lane) lanes[lane] = value(lane);
  return lanes;
}

/// Calls `visit(group, lane)` for each group of `lanes` that agree on `key(lane)`, with one lane of the group.
template <class Key, class Visit>
void for_each_group(ChunkMask lanes, Key&& key, Visit&& visit) {
  while (lanes != 0) {
    const unsigned leader = std::countr_zero(lanes);
    const auto wanted = key(leader);
    const ChunkMask group = lanes & lanes_where([&](unsigned lane) { return key(lane) == wanted; });
    visit(group, leader);
    lanes &= ~group;
  }
}

/// Fractions and weights are whole numbers of 256ths.
constexpr int fraction_bits = 8, whole_weight = 1 << fraction_bits;

/// A texture unit takes NaN and denormals for 0. The limit keeps what is made of the number within an integer's range.
inline float tamed(float number, float limit) {
  // On the bits, since comparisons of floats become branches that do not vectorise.
  constexpr std::uint32_t sign = 0x8000'0000, least_normal = 0x0080'0000, infinity = 0x7f80'0000;
  const std::uint32_t bits = to_word(number), magnitude = bits & ~sign;
  const auto counts = static_cast<std::uint32_t>(magnitude - least_normal <= infinity - least_normal);
  return from_word<float>((std::min(magnitude, to_word(limit)) | (bits & sign)) & -counts);
}

}  // namespace warpsim::sim::texture
