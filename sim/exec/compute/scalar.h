#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <tuple>
#include <type_traits>

#include "isa/type.h"
#include "sim/ir/handler.h"

// The host's types for PTX's integers, and ways to pick one by an instruction's type.
namespace warpsim::sim::compute {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using u128 = __uint128_t;
using s8 = std::int8_t;
using s16 = std::int16_t;
using s32 = std::int32_t;
using s64 = std::int64_t;
using s128 = __int128_t;

template <class T>
constexpr unsigned width = sizeof(T) * 8;

/// The lowest `count` bits of a word; all of them if `count` passes its width.
template <class Word>
constexpr Word low_bits(Word word, unsigned count) {
  return word & (count >= width<Word> ? ~Word{0} : (Word{1} << count) - 1);
}

/// The lowest `count` bits, at least one, extended to the whole word.
template <class Word>
constexpr Word extend(Word word, unsigned count, bool is_signed) {
  const Word sign = static_cast<Word>(is_signed) << (count - 1);
  return (low_bits(word, count) ^ sign) - sign;
}

/// The nearest value that an integer of `bits` bits can hold.
template <class Wide>
constexpr Wide clamp_to_bits(Wide value, unsigned bits, bool is_signed) {
  const Wide limit = Wide{1} << (bits - (is_signed ? 1 : 0));
  return std::clamp<Wide>(value, is_signed ? -limit : 0, limit - 1);
}

constexpr s32 clamp_to_s32(s64 value) { return static_cast<s32>(clamp_to_bits(value, 32, true)); }

constexpr u32 pair_of(u32 low, u32 high) { return (low & 0xFFFF) | high << 16; }

/// Calls `bind` with a value of the first of `Types` that is as wide as `type`.
template <class... Types, class Bind>
Binding by_width(isa::Type type, Bind bind) {
  Binding binding;
  std::ignore = ((isa::bits_of(type) == width<Types> && (binding = bind(Types{}), true)) || ...);
  return binding;
}

/// As by_width, but with the signed counterparts of `Types` for a signed `type`.
template <class... Types, class Bind>
Binding by_width_and_sign(isa::Type type, Bind bind) {
  return isa::is_signed(type) ? by_width<std::make_signed_t<Types>...>(type, bind) : by_width<Types...>(type, bind);
}

}  // namespace warpsim::sim::compute
