#include <fmt/format.h>

#include <algorithm>

#include "frontend/lang/shader/hlsl/markers.h"
#include "frontend/lang/shader/lower/access_chain.h"

namespace warpsim::shader {
namespace {

bool is_read_only(const Context& context, const Pointer& pointer) {
  return pointer.space == isa::Space::constant ||
         (pointer.resource && context.result.resources[*pointer.resource].is_uniform());
}

// Bools and 16-bit floats are stored as integers.
bool is_stored_as_held(const Type& type) {
  return type.kind == Type::Kind::integer || (type.kind == Type::Kind::real && type.bits >= 32);
}

/// Neighbouring scalars that one instruction can move.
struct Run {
  std::size_t length = 1;
  std::string suffixes, registers;
};

Run run_at(const Pointer& pointer, std::span<const Placed> leaves, bool allow_vectors) {
  const Type& type = *leaves[0].type;
  const auto fits = [&](std::size_t length) {
    const std::uint64_t bytes = length * type.packed_size;
    if (leaves.size() < length || bytes > pointer.alignment || leaves[0].offset % bytes != 0) return false;
    for (std::size_t index = 1; index < length; ++index) {
      if (leaves[index].type != &type || leaves[index].offset != leaves[0].offset + index * type.packed_size)
        return false;
    }
    return true;
  };
  const std::size_t length = !allow_vectors || type.bits < 32 ? 1 : fits(4) ? 4 : fits(2) ? 2 : 1;
  const std::string name =
      is_stored_as_held(type) && type.bits >= 32 ? std::string(name_of(rep_of(type))) : fmt::format("u{}", type.bits);
  if (length == 1) return {1, fmt::format("{}.{}", space_suffix(pointer), name), "?"};
  return {length, fmt::format("{}.v{}.{}", space_suffix(pointer), length, name),
          length == 2 ? "{?, ?}" : "{?, ?, ?, ?}"};
}

std::vector<Placed> leaves_of(Context& context, const Pointer& pointer) {
  context.count_value(pointer.type().leaves);
  context.count_copies(pointer.type().parts);
  return pointer.placed.leaves();
}

/// The registers that receive the run of scalars at the start of `leaves`.
Value load_run(Context& context, const Pointer& pointer, std::span<const Placed> leaves, bool only_if_used) {
  const auto text_of = [&](const Run& run, std::size_t leaf) {
    return fmt::format("{}{} {}, {}", load_opcode(pointer), run.suffixes, run.registers,
                       address_of(context, pointer, leaves[leaf].offset).first);
  };
  const bool is_constant = is_read_only(context, pointer);
  const Run run = run_at(pointer, leaves, !only_if_used && !is_constant);
  Statement load{.text = text_of(run, 0), .inputs = address_of(context, pointer, leaves[0].offset).second};
  const Rep rep = is_stored_as_held(*leaves[0].type) ? rep_of(*leaves[0].type) : Rep::i32;
  if (is_constant && pointer.displacement.is_register())
    return {context.code.compute_text(load.text, rep, load.inputs)};
  if (is_constant) return {context.code.compute_first(load.text, rep, load.inputs)};
  // A load that can race stays even if its value is not used. But `Boid other = boids[i]` is how shaders read some
  // members, while the others are being written.
  const bool is_of_struct = pointer.type().kind == Type::Kind::structure;
  if (only_if_used || is_of_struct) load.kind = Statement::Kind::optional;
  for (std::size_t leaf = 0; leaf < run.length; ++leaf) {
    load.results.push_back(context.code.new_register(rep));
    if (is_of_struct && run.length > 1) load.parts.push_back(text_of(run_at(pointer, leaves, false), leaf));
  }
  context.code.add(load);
  return load.results;
}

Value load_from_memory(Context& context, const Pointer& pointer, bool only_if_used) {
  const std::vector<Placed> leaves = leaves_of(context, pointer);
  Value value;
  while (value.size() < leaves.size()) {
    const Type& type = *leaves[value.size()].type;
    for (const Scalar& each : load_run(context, pointer, std::span(leaves).subspan(value.size()), only_if_used)) {
      value.push_back(context.from_bits(context.code.at_most(each, low_bits(type.bits)), type));
    }
  }
  return value;
}

void store_to_memory(Context& context, const Pointer& pointer, const Value& value) {
  if (is_read_only(context, pointer)) context.fail(fmt::format("the uniform `{}` is assigned to", pointer.name));
  const std::vector<Placed> leaves = leaves_of(context, pointer);
  for (std::size_t done = 0; done < leaves.size();) {
    const Type& type = *leaves[done].type;
    const Run run = run_at(pointer, std::span(leaves).subspan(done), true);
    auto [address, inputs] = address_of(context, pointer, leaves[done].offset);
    for (const std::size_t end = done + run.length; done < end; ++done) {
      const Scalar stored = is_stored_as_held(type) ? value.at(done) : context.to_bits(value.at(done), type);
      inputs.push_back(type.bits < 32 ? context.code.in_register(stored) : stored);
    }
    context.code.effect(fmt::format("st{} {}, {}", run.suffixes, address, run.registers), inputs);
  }
}

Scalar read_slot(Context& context, const Pointer& pointer, std::size_t leaf) {
  const Scalar held = context.slots_of(pointer).at(pointer.slot + leaf);
  if (held.kind != Scalar::Kind::unset) return held;
  const Scalar result = context.code.new_register(held.rep);
  context.code.add(context.read_unset(result, held.bits));
  return result;
}

Value load_from_slots(Context& context, const Pointer& pointer) {
  Value value;
  for (std::size_t leaf = 0; leaf < pointer.type().leaves; ++leaf) value.push_back(read_slot(context, pointer, leaf));
  for (std::size_t index = 1; index < pointer.component_count; ++index) {
    const Scalar is_chosen = context.code.compare(Compare::eq, pointer.component, word(index));
    value[0] = context.code.select(is_chosen, read_slot(context, pointer, index), value[0]);
  }
  return value;
}

void name_register(Context& context, const Pointer& pointer, std::size_t leaf, Scalar value) {
  // `param` is glslang's copy of an argument.
  if (pointer.name == "param" || pointer.name.starts_with(markers::prefix)) return;
  std::string name = pointer.name;
  if (pointer.type().kind == Type::Kind::vector && leaf < 4) name += fmt::format(".{}", "xyzw"[leaf]);
  if (value.is_register() && context.code.info(value).name.empty()) context.code.info(value).name = name;
  context.slot_names[pointer.slot + leaf] = std::move(name);
}

void store_to_slots(Context& context, const Pointer& pointer, const Value& value) {
  context.count_copies(value.size() * (4 + pointer.name.size() / sizeof(Scalar)));  // Each slot is named, too.
  for (std::size_t index = 0; index < pointer.component_count; ++index) {
    const Scalar is_chosen = context.code.compare(Compare::eq, pointer.component, word(index));
    const Scalar old = read_slot(context, pointer, index);
    context.slots[pointer.slot + index] = context.code.select(is_chosen, value.at(0), old);
  }
  for (std::size_t leaf = 0; leaf < value.size() && pointer.component_count == 0; ++leaf) {
    name_register(context, pointer, leaf, value[leaf]);
    context.slots.at(pointer.slot + leaf) = value[leaf];
  }
}

void lower_array_length(Context& context, const Inst& inst) {
  const Pointer& block = context.pointer(inst[0]);
  if (!block.resource) context.refuse("the length of a buffer that is held in a variable");
  context.define(inst, {context.parameter(*block.resource, Parameter::Part::length)});
}

// By the very next instruction.
bool is_only_used_by(const Context& context, const Inst& inst, spv::Op op) {
  const auto uses = inst.next == nullptr ? 0 : std::ranges::count(inst.next->operands, inst.result);
  return uses != 0 && inst.next->op == op && uses == context.program.mentions(inst.result);
}

}  // namespace

std::string_view space_suffix(const Pointer& pointer) {
  constexpr std::array<std::string_view, 6> suffixes{"", ".global", ".shared", ".local", ".const", ".param"};
  return suffixes[static_cast<std::size_t>(pointer.space.value_or(isa::Space::generic))];
}

std::string_view load_opcode(const Pointer& pointer) { return pointer.is_coherent ? "ld.volatile" : "ld"; }

Scalar is_inside_resource(Context& context, const Pointer& pointer) {
  if (!context.options.robust || !pointer.resource) return pointer.is_inside;
  const Resource& resource = context.result.resources[*pointer.resource];
  // The length of a runtime array counts only the elements that the buffer holds in full.
  const bool is_in_runtime_array = resource.array_stride != 0 && pointer.field == resource.fields.size() - 1;
  if (resource.kind != Resource::Kind::storage_buffer || is_in_runtime_array) return pointer.is_inside;
  Builder& code = context.code;
  Scalar last_byte = constant(Rep::i64, pointer.placed.offset + pointer.placed.size() - 1);
  if (pointer.displacement.is_register()) last_byte = code.integer(IntOp::add, pointer.displacement, last_byte);
  const Scalar bytes = context.parameter(*pointer.resource, Parameter::Part::bytes);
  return context.only_inside(pointer.is_inside, [&] {
    return Value{context.check_resource_index("bytes of " + resource.names[0], last_byte, bytes)};
  })[0];
}

std::pair<std::string, Value> address_of(Context& context, const Pointer& pointer, std::uint64_t offset) {
  std::string symbol = pointer.symbol;
  Scalar base;
  if (pointer.resource) {
    std::vector<Field>& fields = context.result.resources[*pointer.resource].fields;
    for (std::size_t index = 0; index < fields.size(); ++index)
      fields[index].used |= pointer.field.value_or(index) == index;
    if (pointer.space == isa::Space::param) {
      symbol = context.parameter_name(*pointer.resource, Parameter::Part::contents);
    } else {
      base = context.parameter(*pointer.resource, Parameter::Part::address);
    }
  }
  if (const Scalar displacement = pointer.displacement; displacement.is_register()) {
    const std::string take_address = fmt::format("mov.{} ?, {}", name_of(displacement.rep), symbol);
    if (!base.is_register()) base = context.code.compute_first(take_address, displacement.rep);
    base = context.code.integer(IntOp::add, base, displacement);
  }
  const std::string text =
      fmt::format("[{}{}]", base.is_register() ? "?" : symbol, offset == 0 ? "" : fmt::format("+{}", offset));
  return {text, base.is_register() ? Value{base} : Value{}};
}

Value load(Context& context, const Pointer& pointer, bool only_if_used) {
  if (!pointer.space) return load_from_slots(context, pointer);
  return context.only_inside(is_inside_resource(context, pointer),
                             [&] { return load_from_memory(context, pointer, only_if_used); });
}

void store(Context& context, const Pointer& pointer, const Value& value) {
  // It was no mere copy of a constant, so the next attempt makes it a variable.
  if (pointer.constant != 0) return static_cast<void>(context.indexed_variables.insert(pointer.variable));
  if (!pointer.space) return store_to_slots(context, pointer, value);
  context.only_inside(is_inside_resource(context, pointer), [&] {
    store_to_memory(context, pointer, value);
    return Value{};
  });
}

bool lower_memory(Context& context, const Inst& inst) {
  switch (inst.op) {
    case spv::OpVariable:
      declare_variable(context, inst);
      return true;
    case spv::OpAccessChain:
    case spv::OpInBoundsAccessChain:
      context.define(inst.result, follow_access_chain(context, inst, is_only_used_by(context, inst, spv::OpLoad)));
      return true;
    case spv::OpLoad: {
      // `v[i].xy` loads the whole vector, but does not race with a store to `v[i].z`.
      const bool is_swizzled = is_only_used_by(context, inst, spv::OpVectorShuffle);
      Pointer pointer = context.pointer(inst[0]);
      // Under Vulkan's memory model, it is the load that says so.
      constexpr std::uint32_t coherent =
          std::uint32_t{spv::MemoryAccessVolatileMask} | spv::MemoryAccessMakePointerVisibleMask;
      pointer.is_coherent |=
          pointer.space == isa::Space::global && inst.operands.size() > 1 && (inst[1] & coherent) != 0;
      context.define(inst, load(context, pointer, is_swizzled));
      return true;
    }
    case spv::OpStore:
      if (context.pointer(inst[0]).constant == inst[1]) return true;
      store(context, context.pointer(inst[0]), context.value(inst[1]));
      return true;
    case spv::OpCopyMemory:
      store(context, context.pointer(inst[0]), load(context, context.pointer(inst[1])));
      return true;
    case spv::OpArrayLength:
      lower_array_length(context, inst);
      return true;
    default:
      return false;
  }
}

}  // namespace warpsim::shader
