#include "isa/type.h"

#include <array>

namespace warpsim::isa {
namespace {

struct TypeRow {
  std::string_view name;
  unsigned bits;
};

// In the order of `Type`.
constexpr auto type_rows = std::to_array<TypeRow>({
    {"pred", 1}, {"b1", 1},   {"b8", 8},   {"b16", 16},    {"b32", 32},    {"b64", 64},    {"u2", 2},     {"u4", 4},
    {"u8", 8},   {"u16", 16}, {"u32", 32}, {"u64", 64},    {"s2", 2},      {"s4", 4},      {"s8", 8},     {"s16", 16},
    {"s32", 32}, {"s64", 64}, {"f16", 16}, {"f16x2", 32},  {"bf16", 16},   {"bf16x2", 32}, {"tf32", 32},  {"f32", 32},
    {"f64", 64}, {"e4m3", 8}, {"e5m2", 8}, {"e4m3x2", 16}, {"e5m2x2", 16}, {"f32x2", 64},  {"u16x2", 32}, {"s16x2", 32},
});

}  // namespace

std::string_view name_of(Type type) { return type_rows[static_cast<std::size_t>(type)].name; }

std::string_view name_of(Space space) {
  constexpr std::array names{"generic", "global", "shared", "local", "const", "param"};
  return names[static_cast<std::size_t>(space)];
}

std::optional<Type> type_named(std::string_view name) {
  for (std::size_t index = 0; index < type_rows.size(); ++index) {
    if (type_rows[index].name == name) return static_cast<Type>(index);
  }
  return std::nullopt;
}

std::optional<Space> space_named(std::string_view name) {
  for (const Space space : {Space::global, Space::shared, Space::local, Space::constant, Space::param}) {
    if (name_of(space) == name) return space;
  }
  return std::nullopt;
}

unsigned bits_of(Type type) { return type_rows[static_cast<std::size_t>(type)].bits; }

}  // namespace warpsim::isa
