#include "frontend/debugger/model/evaluate.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstring>

#include "frontend/debugger/model/arithmetic.h"
#include "frontend/debugger/model/data.h"
#include "frontend/debugger/model/frames.h"

namespace warpsim::debugger {
namespace {

using isa::debug::Home;

std::optional<sim::Dim3> coordinates_named(std::string_view name, const Viewpoint& at) {
  const sim::Launch& launch = at.scene.target().launch;
  if (name == "threadIdx" || name == "gl_LocalInvocationID") return launch.block.coordinates(at.thread);
  if (name == "blockIdx" || name == "gl_WorkGroupID") return at.block.index();
  if (name == "blockDim" || name == "gl_WorkGroupSize") return launch.block;
  if (name == "gridDim" || name == "gl_NumWorkGroups") return launch.grid;
  if (name != "gl_GlobalInvocationID") return std::nullopt;
  const sim::Dim3 block = at.block.index(), thread = launch.block.coordinates(at.thread);
  return sim::Dim3{block.x * launch.block.x + thread.x, block.y * launch.block.y + thread.y,
                   block.z * launch.block.z + thread.z};
}

std::optional<std::uint64_t> count_named(std::string_view name, const Viewpoint& at) {
  if (name == "thread" || name == "gl_LocalInvocationIndex") return at.thread;
  if (name == "lane") return at.thread % at.scene.warp_size();
  if (name == "warp") return at.thread / at.scene.warp_size();
  if (name == "block") return at.scene.index_of(at.block.index());
  if (name == "true" || name == "false") return name == "true";
  return name == "warpSize" ? std::optional(at.scene.warp_size()) : std::nullopt;
}

std::optional<sim::Address> address_of_symbol(const std::string& symbol, const Viewpoint& at) {
  const std::vector<isa::Variable>& variables = at.scene.module().variables;
  for (std::uint32_t index = 0; index < variables.size(); ++index) {
    const isa::Variable& variable = variables[index];
    const bool is_anothers = variable.owner && variable.space != isa::Space::shared &&
                             (!at.frame || variable.owner != at.frame->pc.function);
    if (variable.name != symbol || is_anothers) continue;
    if (const std::optional<sim::Address> address = at.block.address_of(index, at.thread)) return address;
  }
  const std::vector<Buffer>& buffers = at.scene.target().buffers;
  const auto buffer = std::ranges::find(buffers, symbol, &Buffer::name);
  return buffer == buffers.end() ? std::nullopt : std::optional(buffer->address);
}

Value value_of_name(const std::string& name, const Viewpoint& at) {
  if (const isa::debug::Variable* const variable = find_variable(at.scene, at.frame, name))
    return value_of(*variable, at);
  if (const std::optional<std::uint64_t> count = count_named(name, at)) return Value::of_ptx(isa::Type::s32, *count);
  if (coordinates_named(name, at)) throw CommandError(fmt::format("write `{0}.x`, `{0}.y` or `{0}.z`", name));
  const std::optional<RegisterName> reg = at.frame ? at.scene.find_register(at.frame->pc.function, name) : std::nullopt;
  if (reg) {
    Value value = Value::of_ptx(reg->type, at.block.read_register(at.frame->pc.function, reg->index, at.thread));
    value.in_register = reg->index;
    return value;
  }
  const std::optional<Elements> memory = find_memory(at.scene, at.block, at.thread, name);
  if (!memory) throw UnknownName(at.scene, name);
  const Value element = Value::of_ptx(memory->type, 0);
  const std::uint64_t bytes = element.type->bytes;
  const Value::Type array{
      Value::Type::Kind::array, element.type->name + "[]", memory->end * bytes, 0, memory->end, bytes};
  return {std::make_shared<Value::Type>(array), element.type, memory->base};
}

Value value_of_number(std::string_view text) {
  const bool is_hexadecimal = text.starts_with("0x") || text.starts_with("0X");
  if (!is_hexadecimal && text.find_first_of(".eEfF") != std::string_view::npos)
    return Value::of_real(std::strtod(std::string(text).c_str(), nullptr),
                          text.ends_with('f') || text.ends_with('F') ? 4 : 8);
  std::uint64_t number = 0;
  if (std::from_chars(text.begin() + (is_hexadecimal ? 2 : 0), text.end(), number, is_hexadecimal ? 16 : 10).ec !=
      std::errc())
    throw CommandError(fmt::format("`{}` is too large", text));
  const bool is_unsigned = text.find_first_of("uU") != std::string_view::npos || number > INT64_MAX;
  const bool is_long =
      text.find_first_of("lL") != std::string_view::npos || number > (is_unsigned ? UINT32_MAX : INT32_MAX);
  return Value::of_bits(is_unsigned ? Value::Type::Kind::unsigned_integer : Value::Type::Kind::signed_integer,
                        is_long ? 8 : 4, number);
}

std::optional<Value> find_member(const Value& record, const std::string& name, const Viewpoint& at) {
  for (const isa::debug::Member& member : record.type->members) {
    if (member.name == name) return record.member(at, member);
    if (!member.name.empty()) continue;
    if (std::optional<Value> inherited = find_member(record.member(at, member), name, at)) return inherited;
  }
  return std::nullopt;
}

Value value_of_member(const Expression& expression, const Viewpoint& at) {
  const Expression& owner = expression.operands[0];
  const std::string& name = expression.text;
  // Without names of variables, a shader's `id.x` is a register of its own.
  if (owner.kind == Expression::Kind::name && at.frame && find_variable(at.scene, at.frame, owner.text) == nullptr &&
      at.scene.find_register(at.frame->pc.function, owner.text + '.' + name))
    return value_of_name(owner.text + '.' + name, at);
  const auto place = owner.kind == Expression::Kind::name ? coordinates_named(owner.text, at) : std::nullopt;
  if (place && (name == "x" || name == "y" || name == "z"))
    return Value::of_ptx(isa::Type::u32, name == "x" ? place->x : name == "y" ? place->y : place->z);
  Value record = evaluate(owner, at);
  if (record.type->kind == Value::Type::Kind::pointer) record = record.element(at, 0);
  if (std::optional<Value> found = find_member(record, name, at)) return *found;
  throw CommandError(fmt::format("`{}` has no member `{}`", record.type->name, name));
}

Value value_of_slice(const Expression& expression, const Viewpoint& at) {
  const auto bound = [&](std::size_t which) {
    return static_cast<std::int64_t>(evaluate(expression.operands[which], at).read(at));
  };
  const Value whole = evaluate(expression.operands[0], at), first = whole.element(at, bound(1));
  if (bound(2) <= bound(1) || !first.address)
    throw CommandError("`[A:B]` is elements A up to B, of an array or a pointer");
  const std::uint64_t count = static_cast<std::uint64_t>(bound(2)) - bound(1);
  const std::uint64_t stride = whole.type->stride != 0 ? whole.type->stride : first.type->bytes;
  const Value::Type array{
      Value::Type::Kind::array, fmt::format("{}[{}]", first.type->name, count), count * stride, 0, count, stride};
  return {std::make_shared<Value::Type>(array), first.type, first.address};
}

/// A kernel's argument as the launch gave it, if that is still where the variable is. It is so until the prologue has
/// copied it, and always for a struct that clang reads in place, to which its DWARF gives no home.
std::optional<Value> passed_argument(const isa::debug::Variable& variable, const Viewpoint& at) {
  const sim::Launch& launch = at.scene.target().launch;
  if (!variable.is_parameter || !at.frame || at.frame->pc.function != launch.kernel) return std::nullopt;
  Value value{Value::declared(at, variable.type)};
  const bool is_in_place = variable.homes.empty() && value.is_aggregate();
  if (!is_in_place && at.frame->pc.instruction >= prologue_length(at.scene, launch.kernel)) return std::nullopt;
  for (std::size_t index = 0; index < launch.arguments.size(); ++index) {
    const std::vector<std::byte>& bytes = launch.arguments[index];
    if (at.scene.variables().parameter(launch.kernel, index) != &variable) continue;
    value.address = at.block.address_of(at.scene.module().functions[launch.kernel].parameters[index].index, at.thread);
    if (value.address) return value;
    if (is_in_place || bytes.size() > sizeof value.bits) throw Unavailable("<optimised away>");
    std::memcpy(&value.bits, bytes.data(), bytes.size());
    return value;
  }
  return std::nullopt;
}

}  // namespace

Value value_of(const isa::debug::Variable& variable, const Viewpoint& at) {
  if (std::optional<Value> argument = passed_argument(variable, at)) return *argument;
  const isa::CodePoint pc = at.frame ? at.frame->pc : isa::CodePoint();
  const Home* const home = variable.home_at(pc);
  if (home == nullptr) throw Unavailable("<optimised away>");
  Value value{Value::declared(at, variable.type)};
  if (home->kind == Home::Kind::constant) {
    value.bits = home->offset;
  } else if (home->kind == Home::Kind::memory) {
    const std::optional<sim::Address> address = address_of_symbol(home->name, at);
    if (!address) throw Unavailable("<optimised away>");
    value.address = *address + home->offset;
  } else {
    const std::vector<std::uint32_t> holders = registers_named(at.scene.module().functions[pc.function], home->name);
    if (holders.size() != 1) throw Unavailable("<optimised away>");
    value.bits = at.block.read_register(pc.function, holders[0], at.thread);
    if (home->kind == Home::Kind::pointed) value.address = value.bits + home->offset;
    if (home->kind == Home::Kind::reg) value.in_register = holders[0];
  }
  const bool is_own = !value.address || sim::space_of(*value.address) == isa::Space::local ||
                      sim::space_of(*value.address) == isa::Space::param;
  if (at.frame && at.frame->is_hidden && is_own) throw Unavailable("<hidden by a recursive call>");
  return value.type->kind == Value::Type::Kind::reference ? value.element(at, 0) : value;
}

Value evaluate(const Expression& expression, const Viewpoint& at) {
  const auto operand = [&](std::size_t index) { return evaluate(expression.operands[index], at); };
  const std::string& text = expression.text;
  switch (expression.kind) {
    case Expression::Kind::name:
      return value_of_name(text, at);
    case Expression::Kind::number:
      return value_of_number(text);
    case Expression::Kind::member:
      return value_of_member(expression, at);
    case Expression::Kind::index:
      return operand(0).element(at, static_cast<std::int64_t>(operand(1).read(at)));
    case Expression::Kind::slice:
      return value_of_slice(expression, at);
    case Expression::Kind::unary:
      return apply_operator(text, operand(0), at);
    case Expression::Kind::choice:
      return operand(operand(0).is_true(at) ? 1 : 2);
    case Expression::Kind::binary:
      break;
  }
  if (text == "&&") return Value::of_ptx(isa::Type::pred, operand(0).is_true(at) && operand(1).is_true(at) ? 1 : 0);
  if (text == "||") return Value::of_ptx(isa::Type::pred, operand(0).is_true(at) || operand(1).is_true(at) ? 1 : 0);
  return apply_operator(text, operand(0), operand(1), at);
}

bool is_known(const Scene& scene, const std::string& name) {
  const Viewpoint at = viewpoint_of_focus(scene);
  const auto declares_it = [&](const isa::debug::Scope& scope) {
    return std::ranges::count(scope.variables, name, &isa::debug::Variable::name) != 0;
  };
  const auto has_register = [&](const isa::Function& function) {
    refuse_split_variable(function, name);
    return !registers_named(function, name).empty() || !registers_named(function, name + ".x").empty();
  };
  return count_named(name, at) || coordinates_named(name, at) ||
         std::ranges::any_of(scene.variables().scopes, declares_it) ||
         std::ranges::any_of(scene.module().functions, has_register) || find_memory(scene, at.block, at.thread, name);
}

Viewpoint viewpoint_of_focus(const Scene& scene) {
  return {scene, scene.block(), scene.thread_of(scene.focus), chosen_frame(scene)};
}

std::vector<std::optional<Viewpoint>> viewpoints_of_warp(const Scene& scene) {
  const Focus focus = scene.focus;
  const std::vector<Frame> own = frames_of(scene, scene.block(), focus.warp, focus.lane);
  const unsigned first = focus.warp * scene.warp_size();
  std::vector<std::optional<Viewpoint>> points;
  for (unsigned lane = 0;
       lane < std::min<std::uint64_t>(scene.warp_size(), scene.target().launch.block.volume() - first); ++lane) {
    std::optional<Viewpoint>& point = points.emplace_back(Viewpoint{scene, scene.block(), first + lane, std::nullopt});
    if (focus.frame >= own.size()) continue;
    // Lanes may be in calls of different depths, so frames are counted from the kernel's.
    const std::vector<Frame> frames = frames_of(scene, scene.block(), focus.warp, lane);
    const std::size_t depth = own.size() - focus.frame;
    if (depth <= frames.size() && frames[frames.size() - depth].function == own[focus.frame].function) {
      point->frame = frames[frames.size() - depth];
    } else {
      point.reset();
    }
  }
  return points;
}

}  // namespace warpsim::debugger
