#pragma once

#include <cstdint>

// Eight lanes as one value, for the few loops that compilers do not vectorise well by themselves. Functions take them
// by reference, since how they are passed by value depends on the instruction set.
namespace warpsim::sim {

using Eight = std::uint32_t __attribute__((vector_size(32)));
using SignedEight = std::int32_t __attribute__((vector_size(32)));

inline constexpr Eight eight_lanes{0, 1, 2, 3, 4, 5, 6, 7}, eight_bits{1, 2, 4, 8, 16, 32, 64, 128};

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

inline std::uint32_t bits_in_any(const Eight& lanes) {
  return fold(lanes, [](Eight& kept, const Eight& other) { kept |= other; });
}

/// Zeroes the lanes that `mask`, the same in all eight, does not have in its byte number `group`.
inline void keep_lanes(Eight& lanes, const Eight& mask, unsigned group) {
  const Eight bits = eight_bits << 8 * group;
  lanes &= reinterpret_cast<Eight>((mask & bits) == bits);
}

}  // namespace warpsim::sim
