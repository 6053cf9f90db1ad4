#include "frontend/lang/shader/spirv/types.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>

#include "sim/bits.h"

namespace warpsim::shader {
namespace {

using Kind = Type::Kind;

using sim::round_up;

std::string scalar_spelling(const Type& type) {
  if (type.kind == Kind::boolean) return "bool";
  if (type.kind == Kind::real && type.bits == 64) return "double";
  const std::string_view stem = type.kind == Kind::real ? "float" : type.is_signed ? "int" : "uint";
  return type.bits == 32 ? std::string(stem) : fmt::format("{}{}_t", stem, type.bits);
}

// The letters before GLSL's `vec`, `mat` and `image`.
std::string glsl_prefix(const Type& scalar) {
  if (scalar.kind == Kind::boolean) return "b";
  if (scalar.kind == Kind::real) return scalar.bits == 16 ? "f16" : scalar.bits == 64 ? "d" : "";
  return (scalar.is_signed ? "i" : "u") + (scalar.bits == 32 ? "" : std::to_string(scalar.bits));
}

std::string image_spelling(const Type& type, bool hlsl) {
  const Inst& inst = *type.inst;
  const bool storage = inst[5] == 2;
  const std::string shape = spirv_name("Dim", inst[1]) + (inst[3] != 0 ? "Array" : "");
  if (!hlsl) return glsl_prefix(*type.element) + (storage ? "image" : type.has_sampler ? "sampler" : "texture") + shape;
  return fmt::format("{}{}{}", storage ? "RW" : "", inst[1] == spv::DimBuffer ? "" : "Texture", shape);
}

void collect_leaves(const Placed& at, std::vector<Placed>& leaves) {
  if (!at.type->is_composite()) return leaves.push_back(at);
  if (at.type->leaves == 0) return;
  for (std::uint64_t index = 0; index < at.type->count; ++index) collect_leaves(at.child(index), leaves);
}

}  // namespace

isa::Type Type::stored_as() const {
  using enum isa::Type;
  constexpr std::array<std::array<isa::Type, 4>, 3> table{
      {{u8, u16, u32, u64}, {s8, s16, s32, s64}, {b8, f16, f32, f64}}};
  return table[kind == Kind::real ? 2 : is_signed ? 1 : 0].at(std::countr_zero(bits / 8));
}

std::string Type::spelling(bool hlsl) const {
  std::string lengths;
  const Type* inner = this;
  for (; inner->kind == Kind::array || inner->kind == Kind::runtime_array; inner = inner->element) {
    lengths += inner->kind == Kind::array ? fmt::format("[{}]", inner->count) : "[]";
  }
  if (inner != this) return inner->spelling(hlsl) + lengths;
  switch (kind) {
    case Kind::vector:
      return fmt::format("{}{}", hlsl ? scalar_spelling(scalar()) : glsl_prefix(scalar()) + "vec", count);
    case Kind::matrix:
      return fmt::format("{}{}x{}", hlsl ? scalar_spelling(scalar()) : glsl_prefix(scalar()) + "mat", count,
                         element->count);
    case Kind::structure:
      return name.empty() ? "struct" : name;
    case Kind::image:
      return image_spelling(*this, hlsl);
    default:
      return scalar_spelling(*this);
  }
}

std::string with_member(std::string name, const Type::Member& member) {
  if (member.name.starts_with('@')) return name;
  return name.empty() ? member.name : name + '.' + member.name;
}

void measure(Type& type) {
  if (type.kind == Kind::structure) {
    type.count = type.members.size();
    for (Type::Member& member : type.members) {
      member.first_leaf = type.leaves;
      member.packed_offset = round_up(type.packed_size, member.type->packed_alignment);
      type.all_members += 1 + member.type->all_members;
      type.parts += member.type->parts;
      type.leaves += member.type->leaves;
      type.packed_size = member.packed_offset + member.type->packed_size;
      type.packed_alignment = std::max(type.packed_alignment, member.type->packed_alignment);
    }
    type.packed_size = round_up(type.packed_size, type.packed_alignment);
  } else if (type.is_composite()) {
    type.all_members = type.element->all_members;
    if (type.element->leaves != 0) type.parts += type.count * type.element->parts;
    type.leaves = type.count * type.element->leaves;
    type.packed_size = type.count * type.element->packed_size;
    type.packed_alignment = type.element->packed_alignment;
  } else if (type.kind != Kind::nothing) {
    type.leaves = 1;
    type.packed_size = type.packed_alignment = type.bits / 8;
  }
}

Placed Placed::child(std::uint64_t index) const {
  Placed inner = *this;
  inner.type = &type->child(index);
  if (type->kind == Kind::structure) {
    const Type::Member& member = type->members[index];
    inner.offset += packed ? member.packed_offset : member.offset;
    inner.matrix_stride = member.matrix_stride;
    inner.row_major = member.row_major;
    return inner;
  }
  inner.offset += index * stride();
  if (type->kind == Kind::matrix && row_major) {
    inner.component_stride = packed ? type->count * type->scalar().packed_size : matrix_stride;
  }
  return inner;
}

std::uint64_t Placed::stride() const {
  if (type->kind == Kind::vector) return component_stride != 0 ? component_stride : type->element->packed_size;
  if (type->kind == Kind::matrix && row_major) return type->scalar().packed_size;
  if (packed) return type->element->packed_size;
  return type->kind == Kind::matrix ? matrix_stride : type->array_stride;
}

std::uint64_t Placed::size() const {
  if (!type->is_composite()) return type->packed_size;
  std::uint64_t end = offset;
  const std::uint64_t first = type->kind == Kind::structure || type->count == 0 ? 0 : type->count - 1;
  for (std::uint64_t index = first; index < type->count; ++index) {
    const Placed inner = child(index);
    end = std::max(end, inner.offset + inner.size());
  }
  return end - offset;
}

std::string Placed::name_part(std::string name, std::uint64_t first, std::uint64_t bytes) const {
  const auto holds = [&](const Placed& part) {
    const bool is_endless = part.type->kind == Kind::runtime_array;
    return first >= part.offset && (is_endless || first + bytes <= part.offset + part.size());
  };
  for (std::uint64_t index = 0; type->kind == Kind::structure && index < type->count; ++index) {
    if (holds(child(index)))
      return child(index).name_part(with_member(std::move(name), type->members[index]), first, bytes);
  }
  if (!type->is_composite() || type->kind == Kind::structure || stride() == 0) return name;
  // The columns of a row-major matrix interleave.
  const std::uint64_t period = type->kind == Kind::matrix && row_major ? child(0).stride() : UINT64_MAX;
  const std::uint64_t index = (first - offset) % period / stride();
  if (!holds(child(index))) return name;
  name += type->kind == Kind::vector && index < 4 ? fmt::format(".{}", "xyzw"[index]) : fmt::format("[{}]", index);
  return child(index).name_part(std::move(name), first, bytes);
}

std::vector<Placed> Placed::leaves() const {
  std::vector<Placed> all;
  collect_leaves(*this, all);
  return all;
}

}  // namespace warpsim::shader
