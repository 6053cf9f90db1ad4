#include "frontend/lang/shader/lower/context.h"

#include <fmt/format.h>

#include <utility>

#include "frontend/lang/shader/hlsl/refusals.h"
#include "isa/error.h"

namespace warpsim::shader {
namespace {

void append_filled(const Type& type, Scalar like, Value& value) {
  if (type.leaves == 0) return;
  if (!type.is_composite()) return value.push_back({like.kind, rep_of(type), like.bits});
  for (std::uint64_t index = 0; index < type.count; ++index) append_filled(type.child(index), like, value);
}

std::string call_text(std::string_view name, bool has_result, std::size_t arguments) {
  return fmt::format("call {}{}, ({})", has_result ? "(?), " : "", name, fmt::join(std::string(arguments, '?'), ", "));
}

}  // namespace

Rep rep_of(const Type& type) {
  const Type& scalar = type.scalar();
  if (scalar.kind == Type::Kind::boolean) return Rep::pred;
  if (scalar.kind == Type::Kind::real) return scalar.bits == 64 ? Rep::f64 : Rep::f32;
  return scalar.bits == 64 ? Rep::i64 : Rep::i32;
}

Context::Context(const Compiled& shader, const LowerOptions& options, std::set<Id>& indexed_variables)
    : shader(shader),
      program(*shader.program),
      options(options),
      indexed_variables(indexed_variables),
      text(shader.entry_point.name),
      constant_copies(find_constant_copies(program)),
      slots{{}, word(0)},
      slot_names{{lanes_slot, "lanes"}, {escape_slot, "escape"}} {
  code.flushes_denormals = shader.is_hlsl_source;
}

const Type& Context::type_of(Id value) const {
  const Inst* definition = program.definition(value);
  return type(definition != nullptr ? definition->type : 0);
}

const Value& Context::value(Id id) const {
  if (unsupported.contains(id)) refuse(unsupported.at(id));
  if (pointers.contains(id) && shader.direct3d) refuse_translation("a buffer that is held in a variable");
  if (pointers.contains(id)) refuse("a variable pointer");
  return values.at(id);
}

const Pointer& Context::pointer(Id id) const {
  if (unsupported.contains(id)) refuse(unsupported.at(id));
  if (!pointers.contains(id) && shader.direct3d)
    refuse_translation("an `inout` or `out` argument of another type than its parameter");
  if (!pointers.contains(id)) refuse("a pointer that is held in a variable");
  return pointers.at(id);
}

std::uint64_t Context::literal(Id id) const {
  const Scalar operand = scalar(id);
  if (!operand.is_constant()) fail("an operand that must be a constant is not");
  return operand.bits;
}

void Context::define(const Inst& inst, Value value) {
  count_value(value.size());
  values[inst.result] = std::move(value);
}

void Context::define(Id id, Pointer pointer) {
  count_copies(pointer.name.size() / sizeof(Scalar));
  pointers[id] = std::move(pointer);
}

void Context::define_narrowed(const Inst& inst, Value value) {
  for (Scalar& each : value) each = narrow(each, type(inst.type).scalar());
  define(inst, std::move(value));
}

void Context::define_each(const Inst& inst, std::size_t first, const std::function<Scalar(const Value&)>& compute) {
  Value components;
  for (std::size_t index = 0; index < type(inst.type).leaves; ++index) {
    Value arguments;
    for (const Id operand : inst.from(first)) {
      const Value& whole = value(operand);
      // A scalar stands for every component. For an HLSL matrix, glslang spreads it over one row only.
      arguments.push_back(whole.at(index % std::max<std::size_t>(whole.size(), 1)));
    }
    components.push_back(compute(arguments));
  }
  define_narrowed(inst, std::move(components));
}

Scalar Context::register_for(std::size_t slot, Rep rep) {
  const Scalar reg = code.new_register(rep);
  code.info(reg).name = slot_names[slot];
  return reg;
}

Value Context::filled(const Type& type, Scalar like) {
  count_value(type.leaves);
  count_copies(type.parts);
  Value value;
  append_filled(type, like, value);
  return value;
}

Scalar Context::to_bits(Scalar value, const Type& type) {
  if (value.rep == Rep::pred) return code.select(value, word(1), word(0));
  if (is_real(value.rep) && type.bits == 16) return code.to_half_bits(value);
  return code.reinterpret(value, type.bits == 64 ? Rep::i64 : Rep::i32);
}

Scalar Context::from_bits(Scalar bits, const Type& type) {
  if (type.kind == Type::Kind::boolean) return code.compare(Compare::ne, bits, word(0));
  if (type.kind == Type::Kind::real && type.bits == 16) return code.from_half_bits(bits);
  return code.reinterpret(bits, rep_of(type));
}

Scalar Context::narrow(Scalar value, const Type& type) {
  if (type.bits >= 32) return value;
  if (type.kind == Type::Kind::real) return code.from_half_bits(code.to_half_bits(value));
  return code.integer(IntOp::bit_and, value, low_bits(type.bits));
}

Scalar Context::call_math(std::string_view name, const Value& arguments, Rep result) {
  const std::string symbol = fmt::format("__nv_{}{}", name, arguments.at(0).rep == Rep::f32 ? "f" : "");
  text.declare_function(symbol, {constant(result, 0)}, arguments);
  Value inputs = arguments;
  for (Scalar& each : inputs) each = code.flushed(each);
  return code.flushed(code.compute_text(call_text(symbol, true, inputs.size()), result, inputs));
}

void Context::report_index(std::string_view reporter, const std::string& name, Scalar index, Scalar length) {
  const Scalar outside = code.compare(Compare::ule, code.resize(length, index.rep), index);
  const Value arguments{code.compute_first(fmt::format("cvta.global.u64 ?, {}", text.c_string(name)), Rep::i64),
                        code.resize(index, Rep::i64, true), code.resize(length, Rep::i64)};
  text.declare_function(reporter, {}, arguments);
  code.effect(call_text(reporter, false, arguments.size()), arguments, outside);
}

void Context::check_index(const std::string& name, Scalar index, Scalar length) {
  if (length.is_constant() && code.largest(index) < length.bits) return;
  count_copies(name.size());
  if (code.is_new("check " + name, {index, length})) report_index("__warpsim_bad_index", name, index, length);
}

Scalar Context::check_resource_index(const std::string& name, Scalar index, Scalar length) {
  if (!options.robust) check_index(name, index, length);
  if (!options.robust || (length.is_constant() && code.largest(index) < length.bits)) return truth(true);
  count_copies(name.size());
  if (code.is_new("forgive " + name,
                  {index, length, word(code.line.file), word(code.line.number), word(code.line.call)})) {
    report_index("__warpsim_forgiven_index", name, index, length);
  }
  return code.compare(Compare::ult, index, code.resize(length, index.rep));
}

Value Context::only_inside(Scalar is_inside, const std::function<Value()>& access) {
  if (is_inside.is(1)) return access();
  const std::string skip = code.new_label();
  is_inside = code.in_register(is_inside);
  const Emitter::Mark before = code.mark();
  code.jump(skip, is_inside, true);
  Value value = access();
  for (Scalar& each : value) {
    if (each.kind == Scalar::Kind::any) continue;
    const Scalar joined = code.new_register(each.rep);
    code.add_at(before, Emitter::move(joined, constant(each.rep, 0)));
    code.add(Emitter::move(joined, std::exchange(each, joined)));
  }
  code.place(skip);
  code.forget_since(before.time);
  return value;
}

Statement Context::read_unset(Scalar to, Id variable) {
  if (to.rep == Rep::pred) return Emitter::move(to, truth(false));
  const std::string& symbol = text.unset_variable(variable, program.name(variable));
  return {Statement::Kind::optional, fmt::format("ld.local.{} ?, [{}]", name_of(to.rep), symbol), {to}};
}

const std::string& Context::parameter_name(std::size_t resource, Parameter::Part part) {
  std::string& name = parameter_names_[{resource, part}];
  if (!name.empty()) return name;
  constexpr std::array<std::string_view, 10> suffixes{"",        "",       "_length", "_channels", "_width",
                                                      "_height", "_depth", "_bytes",  "_levels",   "_object"};
  Resource& owner = result.resources.at(resource);
  owner.used = true;
  name = text.identifier(fmt::format("{}{}", owner.names[0], suffixes[static_cast<std::size_t>(part)]));
  text.declare_parameter(part == Parameter::Part::contents
                             ? fmt::format(".param .align 16 .b8 {}[{}]", name, owner.size)
                             : fmt::format(".param .u{} {}", Parameter::is_wide(part) ? 64 : 32, name));
  result.parameters.push_back({resource, part});
  return name;
}

Scalar Context::parameter(std::size_t resource, Parameter::Part part) {
  const Rep rep = Parameter::is_wide(part) ? Rep::i64 : Rep::i32;
  return code.compute_first(fmt::format("ld.param.{} ?, [{}]", name_of(rep), parameter_name(resource, part)), rep);
}

void Context::count_copies(std::uint64_t scalars) {
  copies_ += scalars;
  if (copies_ > limits::copied_scalars) {
    refuse(fmt::format("a shader that copies more than {} scalars after inlining", limits::copied_scalars),
           "an array or struct is copied when it is assigned or passed, and each variable at each branch");
  }
  if (code.size() > limits::ptx_instructions) {
    refuse(fmt::format("a shader of more than {} PTX instructions", limits::ptx_instructions));
  }
}

void Context::count_value(std::uint64_t scalars) {
  if (scalars > limits::value_scalars) refuse(fmt::format("a value of more than {} scalars", limits::value_scalars));
  count_copies(scalars);
}

void Context::fail(const std::string& message, std::string help) const {
  const auto file = shader.files.find(code.line.file);
  throw isa::InputError(
      message, std::move(help),
      file == shader.files.end() ? isa::Position{shader.path} : isa::Position{file->second, code.line.number});
}

void Context::refuse(const std::string& what, std::string help) const {
  fail(what + " is not supported", std::move(help));
}

void Context::refuse_translation(const std::string& what, std::string_view help) const {
  refuse(what, with_way_out(help));
}

}  // namespace warpsim::shader
