#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace warpsim::isa {

// clang-format off
enum class Type : std::uint8_t {
  pred,
  b1, b8, b16, b32, b64,
  u2, u4, u8, u16, u32, u64,
  s2, s4, s8, s16, s32, s64,
  f16, f16x2, bf16, bf16x2, tf32, f32, f64,
  e4m3, e5m2, e4m3x2, e5m2x2, f32x2,
  u16x2, s16x2,
};
// clang-format on

enum class Space : std::uint8_t { generic, global, shared, local, constant, param };

/// As PTX spells it, without the dot.
std::string_view name_of(Type type);
std::string_view name_of(Space space);
std::optional<Type> type_named(std::string_view name);
/// Never Space::generic, which PTX does not spell.
std::optional<Space> space_named(std::string_view name);

unsigned bits_of(Type type);
inline unsigned bytes_of(Type type) { return (bits_of(type) + 7) / 8; }

constexpr bool is_untyped(Type type) { return type >= Type::b1 && type <= Type::b64; }
constexpr bool is_unsigned(Type type) { return type >= Type::u2 && type <= Type::u64; }
constexpr bool is_signed(Type type) { return type >= Type::s2 && type <= Type::s64; }
constexpr bool is_float(Type type) { return type >= Type::f16 && type <= Type::f32x2; }
/// One 8-bit float, or a pair of them.
constexpr bool is_fp8(Type type) { return type >= Type::e4m3 && type <= Type::e5m2x2; }
constexpr bool is_integer_pair(Type type) { return type == Type::u16x2 || type == Type::s16x2; }

}  // namespace warpsim::isa
