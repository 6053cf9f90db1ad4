#include "frontend/debugger/model/value.h"

#include <fmt/format.h>

#include <bit>
#include <utility>

#include "frontend/support/text.h"
#include "frontend/trace/lanes.h"

namespace warpsim::debugger {
namespace {

using TypeKind = isa::debug::Type::Kind;

/// How many scalars of one value are shown.
constexpr unsigned most_scalars = 200;

isa::Type ptx_type_of(const isa::debug::Type& type) {
  if (type.kind == TypeKind::bfloat) return isa::Type::bf16;
  const char family = type.kind == TypeKind::real ? 'f' : type.kind == TypeKind::signed_integer ? 's' : 'u';
  return isa::type_named(fmt::format("{}{}", family, 8 * type.bytes)).value_or(isa::Type::u64);
}

std::string scalar_text(const Viewpoint& at, const Value& value, std::string_view format) {
  const isa::debug::Type& type = *value.type;
  const std::uint64_t bits = value.read(at);
  if (format == "x" || type.kind == TypeKind::pointer)
    return fmt::format("{:#x}", trace::truncated(bits, ptx_type_of(type)));
  if (format == "d" || format == "u" || format == "f") {
    const TypeKind kind = format == "d"   ? TypeKind::signed_integer
                          : format == "u" ? TypeKind::unsigned_integer
                                          : TypeKind::real;
    return Value::of_bits(kind, type.bytes, bits).text(at);
  }
  for (const auto& [name, number] : type.enumerators) {
    if (trace::truncated(number ^ bits, ptx_type_of(type)) == 0) return name;
  }
  if (type.kind == TypeKind::boolean) return bits != 0 ? "true" : "false";
  if (value.is_real()) return trace::format_value(bits, ptx_type_of(type));
  return type.kind == TypeKind::signed_integer ? std::to_string(static_cast<std::int64_t>(bits)) : std::to_string(bits);
}

std::string text_within(const Viewpoint& at, const Value& value, std::string_view format, unsigned& room) {
  room -= room > 0 ? 1 : 0;
  if (!value.is_aggregate()) return scalar_text(at, value, format);
  const bool is_array = value.type->kind == TypeKind::array;
  if (is_array && value.type->count == 0) return fmt::format("{:#x}", value.address.value_or(0));
  std::vector<std::string> texts;
  for (const auto& [name, part] : value.parts(at, most_scalars + 1)) {
    if (room == 0) return fmt::format("{{{}...}}", support::join(texts, ", "));
    texts.push_back((is_array || name.empty() ? "" : name + " = ") + text_within(at, part, format, room));
  }
  return fmt::format("{{{}}}", support::join(texts, ", "));
}

}  // namespace

Value Value::of_bits(Type::Kind kind, unsigned bytes, std::uint64_t bits) {
  Type type{kind, "", bytes};
  type.name = kind == TypeKind::boolean ? "bool" : isa::name_of(ptx_type_of(type));
  return {.type = std::make_shared<Type>(std::move(type)), .bits = bits};
}

Value Value::of_real(double number, unsigned bytes) {
  return of_bits(
      TypeKind::real, bytes,
      bytes == 8 ? std::bit_cast<std::uint64_t>(number) : std::bit_cast<std::uint32_t>(static_cast<float>(number)));
}

Value Value::of_ptx(isa::Type type, std::uint64_t bits) {
  if (type == isa::Type::pred) return of_bits(TypeKind::boolean, 1, bits);
  const bool is_plain_real = type == isa::Type::f16 || type == isa::Type::f32 || type == isa::Type::f64;
  return of_bits(type == isa::Type::bf16 ? TypeKind::bfloat
                 : is_plain_real         ? TypeKind::real
                 : isa::is_signed(type)  ? TypeKind::signed_integer
                                         : TypeKind::unsigned_integer,
                 isa::bytes_of(type), bits);
}

Value::TypePointer Value::declared(const Viewpoint& at, isa::debug::TypeId id) {
  // It owns nothing.
  return {TypePointer(), &at.scene.variables().types[id]};
}

std::uint64_t Value::read(const Viewpoint& at) const {
  if (is_aggregate()) throw CommandError(fmt::format("a `{}` is no number", type->name));
  if (type->kind == TypeKind::unknown) throw CommandError("its type is `void`, or not known");
  std::uint64_t raw = bits;
  const unsigned width = bit_count != 0 ? bit_count : 8 * type->bytes;
  if (address) {
    raw = 0;
    const auto bytes = std::as_writable_bytes(std::span(&raw, 1))
                           .first(std::min<std::size_t>((first_bit + width + 7) / 8, sizeof raw));
    if (!at.block.read_memory(*address, bytes, at.thread))
      throw CommandError(fmt::format("address {:#x} cannot be read", *address));
  }
  raw = raw >> first_bit << (64 - width);
  return type->kind == TypeKind::signed_integer ? static_cast<std::int64_t>(raw) >> (64 - width) : raw >> (64 - width);
}

double Value::read_real(const Viewpoint& at) const {
  const std::uint64_t raw = read(at);
  if (type->kind == TypeKind::signed_integer) return static_cast<double>(static_cast<std::int64_t>(raw));
  if (!is_real()) return static_cast<double>(raw);
  if (type->bytes == 2) return std::strtod(trace::format_value(raw, ptx_type_of(*type)).c_str(), nullptr);
  return type->bytes == 8 ? std::bit_cast<double>(raw) : std::bit_cast<float>(static_cast<std::uint32_t>(raw));
}

Value Value::element(const Viewpoint& at, std::int64_t index) const {
  const bool is_vector = type->kind == TypeKind::record && !type->members.empty() && type->members[0].name == "x";
  if (is_vector && static_cast<std::size_t>(index) < type->members.size()) return member(at, type->members[index]);
  const bool is_array = type->kind == TypeKind::array;
  if (is_array ? !address : type->kind != TypeKind::pointer && type->kind != TypeKind::reference)
    throw CommandError(fmt::format("a `{}` has no elements", type->name));
  Value found{target ? target : declared(at, type->element)};
  found.address = (is_array ? *address : read(at)) + index * (is_array ? type->stride : found.type->bytes);
  return found;
}

Value Value::member(const Viewpoint& at, const isa::debug::Member& which) const {
  Value found{.type = declared(at, which.type), .first_bit = which.first_bit, .bit_count = which.bits};
  if (address) {
    found.address = *address + which.offset;
  } else if (which.offset < sizeof bits) {
    found.bits = bits >> 8 * which.offset;
  } else {
    throw Unavailable("<optimised away>");
  }
  return found;
}

std::vector<std::pair<std::string, Value>> Value::parts(const Viewpoint& at, std::size_t most) const {
  std::vector<std::pair<std::string, Value>> found;
  if (type->kind == TypeKind::pointer) found.emplace_back("*", element(at, 0));
  for (const isa::debug::Member& each : type->members) found.emplace_back(each.name, member(at, each));
  for (std::int64_t index = 0; std::cmp_less(index, std::min<std::uint64_t>(type->count, most)); ++index)
    found.emplace_back(fmt::format("[{}]", index), element(at, index));
  return found;
}

std::string Value::text(const Viewpoint& at, std::string_view format) const {
  unsigned room = most_scalars;
  return text_within(at, *this, format, room);
}

}  // namespace warpsim::debugger
