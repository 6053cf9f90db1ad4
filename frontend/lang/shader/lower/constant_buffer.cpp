// Direct3D lays a constant buffer out in rows of 16 bytes. A struct, an array element and a matrix's vector each start
// a row, and a vector does not straddle two. Unlike in glslang's layout, what follows may use the rest of the last row.
#include <algorithm>

#include "frontend/lang/shader/lower/context.h"
#include "sim/bits.h"

namespace warpsim::shader {
namespace {

constexpr std::uint64_t row_bytes = 16;

std::uint64_t whole_rows(std::uint64_t bytes) { return sim::round_up(bytes, row_bytes); }

// glslang shares types between buffers, so the new layout goes into a copy. Its id is only a key.
Type& copy_of(Context& context, const Type& type) {
  context.count_copies(search_cost * (1 + type.members.size()));
  return context.types[context.types.rbegin()->first + 1] = type;
}

std::uint64_t size_of(const Type& type, const Type::Member& member) {
  return Placed{.type = &type, .matrix_stride = member.matrix_stride, .row_major = member.row_major}.size();
}

const Type& laid_out_struct(Context& context, const Type& type);

// `member` holds the type or an array of it, and receives the stride of a matrix.
const Type& laid_out(Context& context, const Type& type, Type::Member& member) {
  if (type.kind == Type::Kind::structure) return laid_out_struct(context, type);
  if (type.kind == Type::Kind::matrix) {
    member.matrix_stride =
        whole_rows((member.row_major ? type.count : type.element->count) * type.scalar().packed_size);
  }
  if (type.kind != Type::Kind::array) return type;
  Type& array = copy_of(context, type);
  array.element = &laid_out(context, *type.element, member);
  array.array_stride = whole_rows(size_of(*array.element, member));
  return array;
}

const Type& laid_out_struct(Context& context, const Type& type) {
  Type& structure = copy_of(context, type);
  std::uint64_t end = 0;
  for (Type::Member& member : structure.members) {
    member.type = &laid_out(context, *member.type, member);
    const std::uint64_t size = size_of(*member.type, member),
                        offset = sim::round_up(end, member.type->packed_alignment);
    const bool starts_row = member.type->kind > Type::Kind::vector || offset % row_bytes + size > row_bytes;
    member.offset = starts_row ? whole_rows(end) : offset;
    end = member.offset + size;
  }
  return structure;
}

}  // namespace

const Type& with_constant_buffer_layout(Context& context, const Type& block, const Direct3d& direct3d) {
  const auto is_placed = [&](const Type::Member& member) { return direct3d.placed_members.contains(member.name); };
  if (std::ranges::none_of(block.members, is_placed)) return laid_out_struct(context, block);
  if (!std::ranges::all_of(block.members, is_placed)) {
    context.refuse_translation("`packoffset` on only some members of `" + block.name + '`', "give each member one");
  }
  Type& placed = copy_of(context, block);
  for (Type::Member& member : placed.members) member.type = &laid_out(context, *member.type, member);
  return placed;
}

}  // namespace warpsim::shader
