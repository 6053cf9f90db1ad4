// Where each variable lives: in registers, or in local or shared memory.
#include <fmt/format.h>

#include "frontend/lang/shader/lower/context.h"

namespace warpsim::shader {
namespace {

/// Every branch copies the slots, so a larger variable goes to memory even if its indices are constants.
constexpr std::uint64_t most_leaves_in_registers = 4096;

Pointer pointer_to(const Context& context, const Inst& inst) {
  const Type* pointee = context.type(inst.type).element;
  if (pointee == nullptr) context.fail("malformed SPIR-V: a variable is not a pointer");
  return {.variable = inst.result, .name = context.program.name(inst.result), .placed = {pointee, true}};
}

/// Compilers name their temporaries so.
bool is_users(const std::string& name) {
  return !name.empty() && name != "param" && !name.starts_with('@') && !name.starts_with('_');
}

void keep_in_slots(Context& context, Pointer pointer, const Value& value) {
  pointer.slot = context.slots.size();
  context.slots.insert(context.slots.end(), value.begin(), value.end());
  context.count_copies(value.size());
  const Id variable = pointer.variable;
  context.define(variable, std::move(pointer));
}

// Findings count in elements of the declared type, so that is the shader's own wherever PTX can say it.
std::string declare_memory(Context& context, const Pointer& pointer, isa::Space space) {
  const Type& type = pointer.type();
  const isa::Type element = type.scalar().stored_as();
  const bool is_even = type.packed_size == type.leaves * isa::bytes_of(element);
  std::string symbol = context.text.identifier(pointer.name);
  context.memories[{space, symbol}] = pointer;
  context.text.declare_variable(
      fmt::format(".{} .align 16 .{} {}{}", isa::name_of(space), is_even ? isa::name_of(element) : "b8", symbol,
                  type.is_composite() ? fmt::format("[{}]", is_even ? type.leaves : type.packed_size) : ""));
  return symbol;
}

void declare_private(Context& context, const Inst& inst) {
  Pointer pointer = pointer_to(context, inst);
  if (context.constant_copies.contains(inst.result) && !context.indexed_variables.contains(inst.result)) {
    pointer.constant = context.constant_copies.at(inst.result);
    return context.define(inst.result, std::move(pointer));
  }
  std::optional<Value> initial;
  if (inst.operands.size() > 1) {
    initial = context.value(inst[1]);
  } else if (context.program.is_hlsl && inst[0] == spv::StorageClassPrivate) {
    initial = context.filled(pointer.type(), word(0));  // HLSL clears a `static`.
  }
  const bool is_indexed = pointer.type().kind > Type::Kind::vector && context.indexed_variables.contains(inst.result);
  const Type::Kind scalar = pointer.type().scalar().kind;
  const bool is_kept = context.options.keeps_variables && is_users(pointer.name) && scalar >= Type::Kind::boolean &&
                       scalar <= Type::Kind::real;
  if (pointer.type().leaves <= most_leaves_in_registers && !is_indexed && !is_kept) {
    const Scalar unset{.kind = Scalar::Kind::unset, .bits = inst.result};
    return keep_in_slots(context, pointer, initial ? *initial : context.filled(pointer.type(), unset));
  }
  std::string& symbol = context.local_symbols[inst.result];
  if (symbol.empty()) symbol = declare_memory(context, pointer, isa::Space::local);
  pointer.space = isa::Space::local;
  pointer.symbol = symbol;
  if (initial) store(context, pointer, *initial);
  context.pointers[inst.result] = std::move(pointer);
}

void declare_shared(Context& context, const Inst& inst) {
  Pointer pointer = pointer_to(context, inst);
  pointer.space = isa::Space::shared;
  pointer.symbol = declare_memory(context, pointer, isa::Space::shared);
  if (inst.operands.size() > 1) context.unsupported[inst.result] = "a shared variable with an initialiser";
  context.pointers[inst.result] = std::move(pointer);
}

void declare_input(Context& context, const Inst& inst) {
  const Pointer pointer = pointer_to(context, inst);
  const std::optional<std::uint32_t> which = context.program.decoration(inst.result, spv::DecorationBuiltIn);
  std::optional<Value> value;
  if (which) value = built_in_value(context, static_cast<spv::BuiltIn>(*which), pointer.type());
  if (value) {
    value->resize(pointer.type().leaves, word(0));  // HLSL may declare `uint2 id : SV_DispatchThreadID`.
    return keep_in_slots(context, pointer, *value);
  }
  context.unsupported[inst.result] = which ? "the built-in " + spirv_name("BuiltIn", *which)
                                           : fmt::format("the input `{}`, which is no built-in,", pointer.name);
}

}  // namespace

std::map<Id, Id> find_constant_copies(const Program& program) {
  std::map<Id, Id> copies;
  for (const auto& [id, function] : program.functions) {
    for (const Block& block : function.blocks) {
      for (const Inst& inst : block.body) {
        if (inst.op != spv::OpStore || inst.operands.size() < 2 || program.name(inst[0]) != "indexable") continue;
        const Inst* stored = program.definition(inst[1]);
        if (stored != nullptr && stored->op == spv::OpConstantComposite) copies[inst[0]] = inst[1];
      }
    }
  }
  return copies;
}

void declare_variable(Context& context, const Inst& inst) {
  // clang-format off
  switch (inst[0]) {
    case spv::StorageClassFunction: case spv::StorageClassPrivate: return declare_private(context, inst);
    case spv::StorageClassWorkgroup: return declare_shared(context, inst);
    case spv::StorageClassInput: return declare_input(context, inst);
    case spv::StorageClassUniform: case spv::StorageClassStorageBuffer: case spv::StorageClassPushConstant:
    case spv::StorageClassUniformConstant: return declare_resource(context, inst);
    default: context.unsupported[inst.result] = "the storage class " + spirv_name("StorageClass", inst[0]);
  }
  // clang-format on
}

}  // namespace warpsim::shader
