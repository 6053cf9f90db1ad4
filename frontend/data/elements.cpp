#include "frontend/data/elements.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <limits>

#include "frontend/data/half.h"
#include "frontend/support/text.h"
#include "isa/error.h"

namespace warpsim::data {
namespace {

using isa::Type;

/// Holds every value of every element type exactly.
using Number = long double;
static_assert(std::numeric_limits<Number>::digits >= 64);

constexpr std::array<std::pair<std::string_view, Type>, 11> element_types{{
    {"u8", Type::u8},
    {"i8", Type::s8},
    {"u16", Type::u16},
    {"i16", Type::s16},
    {"u32", Type::u32},
    {"i32", Type::s32},
    {"u64", Type::u64},
    {"i64", Type::s64},
    {"f16", Type::f16},
    {"f32", Type::f32},
    {"f64", Type::f64},
}};

/// Calls `visit` with a zero of the C++ type.
template <class Visit>
auto with_type(Type type, Visit visit) {
  // clang-format off
  switch (type) {
    case Type::s8: return visit(std::int8_t{});
    case Type::u16: return visit(std::uint16_t{});
    case Type::s16: return visit(std::int16_t{});
    case Type::u32: return visit(std::uint32_t{});
    case Type::s32: return visit(std::int32_t{});
    case Type::u64: return visit(std::uint64_t{});
    case Type::s64: return visit(std::int64_t{});
    case Type::f16: return visit(Half{});
    case Type::f32: return visit(float{});
    case Type::f64: return visit(double{});
    default: return visit(std::uint8_t{});
  }
  // clang-format on
}

Number load(Type type, const std::byte* from) {
  return with_type(type, [&](auto value) {
    std::memcpy(&value, from, sizeof value);
    return static_cast<Number>(value);
  });
}

/// False if the number does not fit.
bool store(Number number, Type type, std::byte* to) {
  return with_type(type, [&]<class T>(T value) {
    if constexpr (std::is_integral_v<T>) {
      if (!(number >= std::numeric_limits<T>::min() && number <= std::numeric_limits<T>::max())) return false;
    }
    value = static_cast<T>(number);
    std::memcpy(to, &value, sizeof value);
    const auto stored = static_cast<Number>(value);
    return std::is_integral_v<T> ? stored == number : std::isinf(stored) == std::isinf(number);
  });
}

[[noreturn]] void refuse_misfit(std::string_view text, Type type) {
  throw isa::InputError(fmt::format("{} does not fit in {}", text, element_type_name(type)));
}

/// Rounds once, straight to `type` where the C library can.
std::optional<Number> read_number(std::string_view text, Type type) {
  const std::string spelling = support::lower_case(text);
  if (spelling == "true" || spelling == "false") return spelling == "true" ? 1 : 0;
  char* end = nullptr;
  errno = 0;
  Number number = 0;
  if (type == Type::f32) {
    number = std::strtof(spelling.c_str(), &end);
  } else {
    number = type == Type::f64 ? std::strtod(spelling.c_str(), &end) : std::strtold(spelling.c_str(), &end);
  }
  const std::string_view rest = std::string_view(spelling).substr(end - spelling.c_str());
  // C's suffixes, as pasted from source.
  if (rest.size() == spelling.size() || !(rest.empty() || rest == "f" || rest == "u")) return std::nullopt;
  return errno == ERANGE && std::isinf(number) ? std::numeric_limits<Number>::max() : number;
}

std::string format_half(Number number) {
  for (int digits = 1;; ++digits) {
    const double rounded = std::strtod(fmt::format("{:.{}g}", static_cast<double>(number), digits).c_str(), nullptr);
    if (std::isnan(number) || static_cast<Number>(Half(rounded)) == number) return fmt::format("{}", rounded);
  }
}

}  // namespace

std::optional<Type> element_type_named(std::string_view name) {
  std::string spelling = support::lower_case(name);
  // PTX's own spelling of the signed types.
  if (spelling.starts_with('s')) spelling.front() = 'i';
  for (const auto& [known, type] : element_types) {
    if (known == spelling) return type;
  }
  return std::nullopt;
}

Type require_element_type(std::string_view name) {
  if (const std::optional<Type> type = element_type_named(support::trim(name))) return *type;
  throw isa::InputError(fmt::format("`{}` is not a type", name),
                        "the types are u8 i8 u16 i16 u32 i32 u64 i64 f16 f32 f64");
}

std::string_view element_type_name(Type type) {
  return std::ranges::find(element_types, element_type_for(type), &std::pair<std::string_view, Type>::second)->first;
}

Type element_type_for(Type type) {
  if (std::ranges::count(element_types, type, &std::pair<std::string_view, Type>::second) != 0) return type;
  return unsigned_type_of(type);
}

Type unsigned_type_of(Type type) {
  const unsigned bytes = isa::bytes_of(type);
  return bytes == 8 ? Type::u64 : bytes == 4 ? Type::u32 : bytes == 2 ? Type::u16 : Type::u8;
}

bool is_number(std::string_view text) { return read_number(text, Type::f64).has_value(); }

void parse_element(std::string_view text, Type type, std::byte* to) {
  const std::optional<Number> number = read_number(text, type);
  if (!number) throw isa::InputError(fmt::format("`{}` is not a number", text));
  // Hexadecimal spells the bits, so 0xff is an i8.
  const bool is_bits = isa::is_signed(type) && (text.starts_with("0x") || text.starts_with("0X"));
  if (!store(*number, is_bits ? unsigned_type_of(type) : type, to)) refuse_misfit(text, type);
}

void convert_element(Type from_type, const std::byte* from, Type type, std::byte* to) {
  if (!store(load(from_type, from), type, to)) refuse_misfit(format_element(from_type, from), type);
}

std::string format_element(Type type, const std::byte* from) {
  return with_type(type, [&]<class T>(T value) {
    std::memcpy(&value, from, sizeof value);
    if constexpr (std::is_same_v<T, Half>) {
      return format_half(static_cast<Number>(value));
    } else {
      return fmt::format("{}", +value);
    }
  });
}

}  // namespace warpsim::data
