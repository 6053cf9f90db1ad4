#pragma once

#include <cstdint>

// Eight lanes as one value, for the few loops that compilers do not vectorise well by themselves. Functions take them
// by reference, since how they are passed by value depends on the instruction set.
namespace warpsim::sim {

using U32x8 = std::uint32_t __attribute__((vector_size(32)));
using S32x8 = std::int32_t __attribute__((vector_size(32)));

inline constexpr U32x8 lane_numbers{0, 1, 2, 3, 4, 5, 6, 7}, lane_flags{1, 2, 4, 8, 16, 32, 64, 128};

/// All the lanes made into one by `combine(kept, other)`.
template <class Vector, class Combine>
auto fold(const Vector& lanes, Combine&& combine) {
  Vector all = lanes;
  combine(all, __builtin_shufflevector(all, all, 4, 5, 6, 7, 0, 1, 2, 3));
  combine(all, __builtin_shufflevector(all, all, 2, 3, 0, 1, 6, 7, 4, 5));
  combine(all, __builtin_shufflevector(all, all, 1, 0, 3, 2, 5, 4, 7, 6));
  return all[0];
}

inline constexpr auto keep_lesser = [](auto& kept, const auto& other) { kept = other < kept ? other : kept; };
inline constexpr auto keep_greater = [](auto& kept, const auto& other) { kept = other > kept ? other : kept; };

inline std::uint32_t bits_in_any(const U32x8& lanes) {
  return fold(lanes, [](U32x8& kept, const U32x8& other) { kept |= other; });
}

/// Zeroes the lanes that `mask`, the same in all eight, does not have in its byte number `group`.
inline void keep_lanes(U32x8& lanes, const U32x8& mask, unsigned group) {
  const U32x8 bits = lane_flags << 8 * group;
  lanes &= reinterpret_cast<U32x8>((mask & bits) == bits);
}

}  // namespace warpsim::sim
