// Types, constants and the workgroup size.
#include <fmt/format.h>

#include <algorithm>

#include "frontend/lang/shader/lower/context.h"
#include "sim/hardware.h"

namespace warpsim::shader {
namespace {

using Kind = Type::Kind;

std::vector<Type::Member> members_of(const Context& context, const Inst& inst) {
  std::vector<Type::Member> members;
  for (std::uint32_t index = 0; index < inst.operands.size(); ++index) {
    const auto decoration = [&](spv::Decoration which) {
      return context.program.decoration(inst.result, which, index);
    };
    const std::string name = context.program.name(inst.result, index);
    members.push_back({.type = &context.type(inst[index]),
                       .name = name.empty() ? fmt::format("member{}", index) : name,
                       .offset = decoration(spv::DecorationOffset).value_or(0),
                       .matrix_stride = decoration(spv::DecorationMatrixStride).value_or(0),
                       .row_major = decoration(spv::DecorationRowMajor).has_value()});
  }
  return members;
}

std::optional<Type> read_type(const Context& context, const Inst& inst) {
  const auto holding = [&](Kind kind, Id element, std::uint64_t count = 0) {
    if (count > limits::type_bytes) context.refuse("an array of more than 2 GiB");
    return Type{.kind = kind, .element = &context.type(element), .count = count};
  };
  // clang-format off
  switch (inst.op) {
    case spv::OpTypeVoid: case spv::OpTypeFunction: return Type{};
    case spv::OpTypeBool: return Type{.kind = Kind::boolean};
    case spv::OpTypeInt: return Type{.kind = Kind::integer, .bits = inst[0], .is_signed = inst[1] != 0};
    case spv::OpTypeFloat: return Type{.kind = Kind::real, .bits = inst[0]};
    case spv::OpTypeVector: return holding(Kind::vector, inst[0], inst[1]);
    case spv::OpTypeMatrix: return holding(Kind::matrix, inst[0], inst[1]);
    case spv::OpTypeArray: return holding(Kind::array, inst[0], context.literal(inst[1]));
    case spv::OpTypeRuntimeArray: return holding(Kind::runtime_array, inst[0]);
    case spv::OpTypeStruct: return Type{.kind = Kind::structure, .members = members_of(context, inst)};
    case spv::OpTypePointer: return holding(Kind::pointer, inst[1]);
    case spv::OpTypeImage: return holding(Kind::image, inst[0]);
    case spv::OpTypeSampledImage: return context.type(inst[0]);
    case spv::OpTypeSampler: return Type{.kind = Kind::sampler};
    default: return std::nullopt;
  }
  // clang-format on
}

bool define_type(Context& context, const Inst& inst) {
  std::optional<Type> type = read_type(context, inst);
  if (!type) return false;
  type->has_sampler = inst.op == spv::OpTypeSampledImage;
  if (!type->has_sampler) type->inst = &inst;
  type->name = context.program.name(inst.result);
  type->array_stride = context.program.decoration(inst.result, spv::DecorationArrayStride).value_or(0);
  measure(*type);
  if (type->kind == Kind::array && type->count == 0) context.fail("an array has a length of 0");
  if (type->packed_size > limits::type_bytes) context.refuse("a type of more than 2 GiB");
  context.types[inst.result] = std::move(*type);
  return true;
}

/// The names of the specialisation constants, by SpecId: those that share one are one constant to the user.
using SpecNames = std::map<std::uint32_t, std::vector<std::string>>;

SpecNames spec_names_of(const Program& program) {
  SpecNames names;
  for (const Inst& inst : program.globals) {
    const std::optional<std::uint32_t> number = program.decoration(inst.result, spv::DecorationSpecId);
    if (number && !program.name(inst.result).empty()) names[*number].push_back(program.name(inst.result));
    if (inst.op != spv::OpSpecConstantComposite ||
        program.decoration(inst.result, spv::DecorationBuiltIn) != spv::BuiltInWorkgroupSize) {
      continue;
    }
    // `local_size_x_id` makes a constant without a name.
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (const auto part = program.decoration(inst[axis], spv::DecorationSpecId)) {
        names[*part].push_back(fmt::format("local_size_{}", "xyz"[axis]));
      }
    }
  }
  return names;
}

std::uint64_t specialised(Context& context, const Type& type, std::uint64_t bits, std::uint32_t number,
                          SpecNames& names) {
  SpecConstant constant{names[number], {.type = type.stored_as(), .is_bool = type.kind == Kind::boolean}};
  constant.names.push_back(fmt::format("constant_id_{}", number));
  std::vector<SpecConstant>& listed = context.result.spec_constants;
  context.count_copies(listed.size() + search_cost * constant.names.size());
  constant.slot.default_bits = bits;
  const std::optional<std::uint64_t> given =
      context.options.specialise ? context.options.specialise(constant) : std::nullopt;
  const auto earlier = std::ranges::find(listed, constant.names, &SpecConstant::names);
  if (earlier == listed.end()) {
    listed.push_back(constant);
  } else if (!given && earlier->slot.default_bits != bits) {
    context.result.warnings.push_back(
        fmt::format("`{}` are one specialisation constant with different defaults, and each keeps its own; `--arg "
                    "{}=NUMBER` sets all",
                    fmt::join(names[number], "` and `"), constant.names[0]));
  }
  return given.value_or(bits);
}

bool define_constant(Context& context, const Inst& inst, SpecNames& names) {
  const auto define_scalar = [&](std::uint64_t bits) {
    const Type& type = context.type(inst.type);
    const std::optional<std::uint32_t> number = context.program.decoration(inst.result, spv::DecorationSpecId);
    if (number) bits = specialised(context, type, bits, *number, names);
    const Scalar stored = constant(type.bits == 64 ? Rep::i64 : Rep::i32, bits & low_bits(type.bits));
    context.define(inst, {context.from_bits(stored, type)});
  };
  const auto lower_as = [&](std::uint32_t op, std::span<const std::uint32_t> operands) {
    const Inst plain{static_cast<spv::Op>(op), inst.type, inst.result, {operands.begin(), operands.end()}};
    lower_instruction(context, plain);
  };
  // clang-format off
  switch (inst.op) {
    case spv::OpConstantTrue: case spv::OpSpecConstantTrue: define_scalar(1); break;
    case spv::OpConstantFalse: case spv::OpSpecConstantFalse: define_scalar(0); break;
    case spv::OpConstant: case spv::OpSpecConstant: define_scalar(inst.number(0)); break;
    case spv::OpConstantComposite: case spv::OpSpecConstantComposite:
      lower_as(spv::OpCompositeConstruct, inst.operands); break;
    case spv::OpSpecConstantOp: lower_as(inst[0], inst.from(1)); break;
    case spv::OpConstantNull: case spv::OpUndef:
      context.define(inst, context.filled(context.type(inst.type), word(0))); break;
    default: return false;
  }
  // clang-format on
  return true;
}

void find_workgroup_size(Context& context) {
  std::array<std::uint32_t, 3>& size = context.result.workgroup_size;
  size = {1, 1, 1};
  for (const Inst& mode : context.program.execution_modes) {
    if (mode[0] != context.shader.entry_point.function) continue;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (mode[1] == spv::ExecutionModeLocalSize) size[axis] = mode[2 + axis];
      if (mode[1] == spv::ExecutionModeLocalSizeId) size[axis] = context.literal(mode[2 + axis]);
    }
  }
  for (const auto& [id, value] : context.values) {
    if (context.program.decoration(id, spv::DecorationBuiltIn) != spv::BuiltInWorkgroupSize) continue;
    for (std::size_t axis = 0; axis < 3; ++axis) size[axis] = value.at(axis).bits;
  }
  const double invocations = 1.0 * size[0] * size[1] * size[2];
  if (invocations < 1 || invocations > sim::hardware::threads_per_block) {
    context.fail(fmt::format("the workgroup size is {}, but must be 1 to {} invocations", fmt::join(size, " x "),
                             sim::hardware::threads_per_block));
  }
}

}  // namespace

void lower_globals(Context& context) {
  SpecNames names = spec_names_of(context.program);
  for (const Inst& inst : context.program.globals) {
    if (inst.op == spv::OpVariable || define_type(context, inst) || define_constant(context, inst, names)) continue;
    context.refuse("the instruction Op" + spirv_name("Op", inst.op));
  }
  find_workgroup_size(context);

  const std::array<std::uint32_t, 3>& size = context.result.workgroup_size;
  Scalar& lanes = context.slots[Context::lanes_slot];
  lanes = constant(lane_mask_rep(context), low_bits(context.options.subgroup_size));
  if (size[0] * size[1] * size[2] % context.options.subgroup_size != 0) {
    lanes = ballot(context, context.code.in_register(truth(true)));
  }
  for (const Inst& inst : context.program.globals) {
    if (inst.op == spv::OpVariable) declare_variable(context, inst);
  }
}

}  // namespace warpsim::shader
