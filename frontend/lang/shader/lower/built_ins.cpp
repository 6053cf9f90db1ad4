#include <fmt/format.h>

#include "frontend/lang/shader/lower/context.h"
#include "sim/hardware.h"

namespace warpsim::shader {
namespace {

using Triple = std::array<std::uint32_t, 3>;

Value special_registers(Builder& code, std::string_view name, const Triple& largest) {
  Value value;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::string text = fmt::format("mov.u32 ?, %{}.{}", name, "xyz"[axis]);
    value.push_back(largest[axis] == 0 ? word(0) : code.at_most(code.compute_first(text, Rep::i32), largest[axis]));
  }
  return value;
}

Value local_id(Context& context) {
  const Triple& size = context.result.workgroup_size;
  return special_registers(context.code, "tid", {size[0] - 1, size[1] - 1, size[2] - 1});
}

Value grid_registers(Context& context, std::string_view name) {
  constexpr sim::Dim3 grid = sim::hardware::largest_grid;
  return special_registers(context.code, name, {grid.x, grid.y, grid.z});
}

Scalar multiply_add(Builder& code, Scalar a, std::uint64_t factor, Scalar addend) {
  return code.integer(IntOp::add, code.integer(IntOp::mul, a, factor), addend);
}

Scalar local_index(Context& context) {
  const Triple& size = context.result.workgroup_size;
  const Value id = local_id(context);
  return multiply_add(context.code, multiply_add(context.code, id[2], size[1], id[1]), size[0], id[0]);
}

Value global_id(Context& context) {
  Value id = local_id(context);
  const Value group = grid_registers(context, "ctaid");
  for (std::size_t axis = 0; axis < 3; ++axis) {
    id[axis] = multiply_add(context.code, group[axis], context.result.workgroup_size[axis], id[axis]);
  }
  return id;
}

Scalar relative_mask(Context& context, spv::BuiltIn which) {
  Builder& code = context.code;
  const Rep rep = lane_mask_rep(context);
  const Scalar own = code.integer(IntOp::shl, constant(rep, 1), lane_index(context));
  if (which == spv::BuiltInSubgroupEqMask) return own;
  Scalar mask = code.integer(IntOp::sub, own, 1);
  if (which == spv::BuiltInSubgroupLeMask || which == spv::BuiltInSubgroupGtMask) mask = code.either(mask, own);
  if (which == spv::BuiltInSubgroupLeMask || which == spv::BuiltInSubgroupLtMask) return mask;
  return code.integer(IntOp::bit_xor, mask, low_bits(context.options.subgroup_size));
}

}  // namespace

Scalar lane_index(Context& context) {
  return context.code.integer(IntOp::urem, local_index(context), context.options.subgroup_size);
}

std::optional<Value> built_in_value(Context& context, spv::BuiltIn which, const Type& type) {
  const Triple& size = context.result.workgroup_size;
  const unsigned lanes = context.options.subgroup_size;
  // clang-format off
  switch (which) {
    case spv::BuiltInLocalInvocationId: return local_id(context);
    case spv::BuiltInLocalInvocationIndex: return Value{local_index(context)};
    case spv::BuiltInGlobalInvocationId: return global_id(context);
    case spv::BuiltInWorkgroupId: return grid_registers(context, "ctaid");
    case spv::BuiltInNumWorkgroups: return grid_registers(context, "nctaid");
    case spv::BuiltInWorkgroupSize: return Value{word(size[0]), word(size[1]), word(size[2])};
    case spv::BuiltInSubgroupSize: return Value{word(lanes)};
    case spv::BuiltInNumSubgroups: return Value{word((size[0] * size[1] * size[2] + lanes - 1) / lanes)};
    case spv::BuiltInSubgroupId: return Value{context.code.integer(IntOp::udiv, local_index(context), lanes)};
    case spv::BuiltInSubgroupLocalInvocationId: return Value{lane_index(context)};
    case spv::BuiltInSubgroupEqMask: case spv::BuiltInSubgroupGeMask: case spv::BuiltInSubgroupGtMask:
    case spv::BuiltInSubgroupLeMask: case spv::BuiltInSubgroupLtMask:
      return mask_value(context, relative_mask(context, which), type);
    case spv::BuiltInDeviceIndex: return Value{word(0)};
    default: return std::nullopt;
  }
  // clang-format on
}

}  // namespace warpsim::shader
