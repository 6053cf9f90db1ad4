#include "frontend/lang/shader/lower/access_chain.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace warpsim::shader {
namespace {

using Kind = Type::Kind;

void select_member(const Context& context, Pointer& pointer, std::uint64_t index) {
  pointer.is_coherent |= pointer.resource && is_declared_coherent(context, pointer.type().inst->result, index);
  pointer.name = with_member(pointer.name, pointer.type().members.at(index));
  if (pointer.resource && !pointer.field) pointer.field = index;
}

void select_child(Pointer& pointer, std::uint64_t index) {
  pointer.slot += pointer.type().first_leaf(index);
  pointer.placed = pointer.placed.child(index);
}

// Constants that are indexed at run time become one table, not a copy in each invocation.
bool move_to_table(Context& context, Pointer& pointer) {
  const std::span contents(context.slots_of(pointer).data() + pointer.slot, pointer.type().leaves);
  context.count_copies(pointer.type().parts);
  if (!std::ranges::all_of(contents, &Scalar::is_constant)) return false;
  pointer.placed = {pointer.placed.type, true};
  std::vector<std::uint8_t> bytes(pointer.type().packed_size);
  const std::vector<Placed> leaves = pointer.placed.leaves();
  for (std::size_t index = 0; index < leaves.size(); ++index) {
    if (leaves[index].type->bits == 16 && is_real(contents[index].rep)) return false;
    for (std::size_t byte = 0; byte < leaves[index].size(); ++byte) {
      bytes[leaves[index].offset + byte] = contents[index].bits >> (8 * byte);
    }
  }
  std::tie(pointer.space, pointer.symbol) = context.text.table(pointer.name, bytes);
  return true;
}

void add_displacement(Builder& code, Pointer& pointer, Scalar index) {
  const std::uint64_t stride = pointer.placed.stride();
  pointer.placed = pointer.placed.child(0);
  // The constant in `row + 3` goes to the offset, so that neighbouring accesses share an address register.
  for (; index.is_register() && code.info(index).base.is_register(); index = code.info(index).base) {
    pointer.placed.offset += code.info(index).addend * stride;
  }
  Scalar bytes;
  if (pointer.space == isa::Space::shared) {
    bytes = code.integer(IntOp::mul, code.resize(index, Rep::i32), stride);
  } else if (index.rep == Rep::i32 && stride <= INT32_MAX) {
    bytes = code.compute("mul.wide.s32", Rep::i64, {index, word(stride)});
  } else {
    bytes = code.integer(IntOp::mul, code.resize(index, Rep::i64, true), stride);
  }
  pointer.displacement =
      pointer.displacement.is_register() ? code.integer(IntOp::add, pointer.displacement, bytes) : bytes;
  pointer.alignment = std::gcd(pointer.alignment, stride);
}

void check_bounds(Context& context, Pointer& pointer, Scalar index) {
  const bool is_endless = pointer.type().kind == Kind::runtime_array;
  if (!pointer.resource) {
    if (!is_endless) context.check_index(pointer.name, index, word(pointer.type().count));
    return;
  }
  // The buffer's own bounds say the same of an array of scalars that fills it.
  const bool fills_buffer =
      is_endless && pointer.placed.offset == 0 && pointer.placed.stride() == pointer.type().scalar().packed_size;
  if (fills_buffer && !context.options.robust) return;
  const Scalar length =
      is_endless ? context.parameter(*pointer.resource, Parameter::Part::length) : word(pointer.type().count);
  pointer.is_inside = context.code.both(pointer.is_inside, context.check_resource_index(pointer.name, index, length));
}

void select_element(Context& context, Pointer& pointer, Scalar index, bool only_loaded) {
  check_bounds(context, pointer, index);
  const Type& type = pointer.type();
  if (index.is_constant() && (index.bits < type.count || (type.count == 0 && index.bits <= UINT16_MAX))) {
    pointer.name += fmt::format("[{}]", index.bits);
    return select_child(pointer, index.bits);
  }
  const bool is_reached = !index.is_constant();  // The check of a constant outside the array has stopped the launch.
  if (!pointer.space && is_reached && type.kind == Kind::vector) {
    pointer.component = context.code.resize(index, Rep::i32);
    pointer.component_count = type.count;
  } else if (!pointer.space && is_reached &&
             !((only_loaded || pointer.constant != 0) && move_to_table(context, pointer))) {
    context.indexed_variables.insert(pointer.variable);
  }
  pointer.name += "[...]";
  pointer.space ? add_displacement(context.code, pointer, context.code.in_register(index)) : select_child(pointer, 0);
}

}  // namespace

Pointer follow_access_chain(Context& context, const Inst& inst, bool only_loaded) {
  Pointer pointer = context.pointer(inst[0]);
  for (const Id index : inst.from(1)) {
    if (!pointer.type().is_composite()) context.fail("malformed SPIR-V: a scalar is indexed");
    if (pointer.type().kind == Kind::structure) {
      select_member(context, pointer, context.literal(index));
      select_child(pointer, context.literal(index));
      continue;
    }
    const Type& type = context.type_of(index);
    const Scalar number = context.scalar(index);
    select_element(context, pointer, type.is_signed ? context.code.sign_extend(number, type.bits) : number,
                   only_loaded);
  }
  return pointer;
}

}  // namespace warpsim::shader
