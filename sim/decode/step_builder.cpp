#include "sim/decode/step_builder.h"

#include <fmt/core.h>

#include "sim/exec/effects.h"
#include "sim/exec/memory/load_store.h"
#include "sim/exec/moves.h"

namespace warpsim::sim {
namespace {

using Kind = isa::Operand::Kind;
using isa::SpecialRegister;

ValueInfo::Life life_of(SpecialRegister name) {
  using enum SpecialRegister;
  if (name <= tid_z || name == laneid || name == warpid || (name >= lanemask_eq && name <= lanemask_ge)) {
    return ValueInfo::Life::thread;
  }
  return (name >= ctaid_x && name <= ctaid_z) || name == smid || name >= clusterid_x ? ValueInfo::Life::block
                                                                                     : ValueInfo::Life::launch;
}

}  // namespace

Width width_of(isa::Type type) {
  if (type == isa::Type::pred) return Width::bit;
  return isa::bits_of(type) > 32 ? Width::double_word : Width::word;
}

void StepBuilder::begin(isa::CodePoint code) {
  code_ = code;
  const std::optional<isa::Operand>& guard = instruction().guard;
  guard_ = guard ? register_value(guard->index) : no_value;
  guard_negated_ = guard && guard->negated;
}

void StepBuilder::finish() {
  for (const auto& [to, from, is_signed] : std::exchange(widenings_, {})) assign(to, from, is_signed);
}

void StepBuilder::refuse(const std::string& message, const std::string& help) const {
  throw isa::InputError(message, help, program_.module->position(instruction().line, instruction().column));
}

Value StepBuilder::temporary(Width width, unsigned bits) {
  if (bits == 0) bits = width == Width::bit ? 1 : width == Width::word ? 32 : 64;
  program_.values.push_back({.width = width, .bits = static_cast<std::uint8_t>(bits)});
  return program_.values.size() - 1;
}

Value StepBuilder::fixed(ValueInfo info) {
  const auto [known, is_new] = fixed_values_.try_emplace(
      {info.source, info.width, info.type, info.number, info.variable}, program_.values.size());
  if (is_new) program_.values.push_back(info);
  return known->second;
}

Value StepBuilder::constant(std::uint64_t bits, Width width) {
  return fixed(
      {.width = width, .source = ValueInfo::Source::constant, .life = ValueInfo::Life::launch, .number = bits});
}

Value StepBuilder::parameter(std::uint32_t offset, isa::Type type) {
  return fixed({.width = width_of(type),
                .source = ValueInfo::Source::parameter,
                .life = ValueInfo::Life::launch,
                .type = type,
                .number = offset});
}

Value StepBuilder::special(SpecialRegister name, Width width) {
  if (isa::tells_time(name)) {
    const Value ticks = temporary(Width::double_word);
    add(Step::Kind::exchange, {effects::read_clock}, {ticks}, {}).guard = no_value;
    program_.segments.back().polls = true;
    const bool upper = name == SpecialRegister::clock_hi || name == SpecialRegister::globaltimer_hi;
    return converted(upper ? compute(moves::extract(isa::Type::u32, 4), Width::word, {ticks}) : ticks, width);
  }
  return fixed({.width = width,
                .source = ValueInfo::Source::special,
                .life = life_of(name),
                .number = static_cast<std::uint64_t>(name)});
}

Value StepBuilder::register_value(std::uint32_t index) {
  const std::vector<isa::Register>& declared = program_.module->functions[code_.function].registers;
  std::vector<Value>& values = program_.registers[code_.function];
  if (values.empty()) {
    for (const isa::Register& reg : declared) values.push_back(temporary(width_of(reg.type), isa::bits_of(reg.type)));
  }
  return values[index];
}

Value StepBuilder::address_of(std::uint32_t variable, std::uint64_t offset, Width width) {
  const isa::Variable& declared = program_.module->variables[variable];
  Address base = loaded_.address_of(variable);
  if (const auto placed = program_.variable_addresses.find(variable); placed != program_.variable_addresses.end()) {
    base = placed->second - address::generic_base(address::space_of(placed->second));
  } else if (loaded_.allocation_of(variable) == nullptr) {
    refuse(fmt::format("`{}` is not defined in this module", declared.name),
           "a PTX file must define all that its kernel uses; name each .cu file of a program on the command line");
  }
  const Value constant_part = fixed({.width = width,
                                     .source = ValueInfo::Source::constant,
                                     .life = ValueInfo::Life::launch,
                                     .number = base + offset,
                                     .variable = variable});
  if (declared.space == isa::Space::shared && program_.reaches_peers)
    return compute(moves::with_rank(width), width, {constant_part, special(SpecialRegister::cluster_ctarank)});
  const bool is_local = declared.space == isa::Space::local || declared.space == isa::Space::param;
  return is_local && declared.owner == code_.function ? in_activation(constant_part) : constant_part;
}

Value StepBuilder::in_activation(Value address) {
  const Value activation = program_.activations[code_.function];
  if (activation == no_value) return address;
  if (width(address) != Width::double_word) refuse("a recursive function needs 64-bit local addresses");
  return sum(address, activation);
}

Value StepBuilder::plus(Value value, std::uint64_t addend) {
  return addend == 0 ? value : sum(value, constant(addend, width(value)));
}

/// Adds the index of `name[%r]`, which counts elements.
Value StepBuilder::subscripted(Value address, const isa::Operand& variable) {
  if (variable.parts.empty()) return address;
  const isa::Operand& subscript = variable.parts[0];
  Value offset = converted(register_value(subscript.index), width(address), !isa::is_unsigned(subscript.type));
  for (unsigned bytes = 1; bytes < isa::bytes_of(program_.module->variables[variable.index].type); bytes *= 2)
    offset = sum(offset, offset);
  return sum(address, offset);
}

Value StepBuilder::read(const isa::Operand& leaf) {
  const Width wanted = width_of(leaf.type);
  switch (leaf.kind) {
    case Kind::reg: {
      const Value value = converted(register_value(leaf.index), wanted);
      if (wanted != Width::bit) return plus(value, leaf.value);
      return leaf.negated ? compute(moves::invert_predicate(), Width::bit, {value}, Flow::bitwise) : value;
    }
    case Kind::special:
      return plus(special(static_cast<SpecialRegister>(leaf.index), wanted), leaf.value);
    case Kind::variable:
      return subscripted(address_of(leaf.index, leaf.value, wanted), leaf);
    case Kind::function:
      return constant(address::of_function(leaf.index), wanted);
    default:
      return constant(wanted == Width::bit ? std::uint64_t{(leaf.value != 0) != leaf.negated} : leaf.value, wanted);
  }
}

Value StepBuilder::write(const isa::Operand& leaf) {
  const Width produced = width_of(leaf.type);
  if (leaf.kind != Kind::reg) return temporary(produced);
  const Value value = register_value(leaf.index);
  if (width(value) == produced) return value;
  return std::get<1>(widenings_.emplace_back(value, temporary(produced), isa::is_signed(leaf.type)));
}

Values StepBuilder::read_all(const isa::Operand& operand) {
  if (operand.kind != Kind::vector) return {read(operand)};
  Values values;
  for (const isa::Operand& part : operand.parts) values.push_back(read(part));
  return values;
}

Values StepBuilder::write_all(const isa::Operand& operand) {
  Values values;
  isa::for_each_leaf(operand, [&](const isa::Operand& leaf) { values.push_back(write(leaf)); });
  return values;
}

Pointer StepBuilder::pointer(const isa::Operand& address, isa::Space space) {
  const isa::Operand& base = address.parts[0];
  const auto offset = static_cast<std::int64_t>(address.value);
  if (base.kind == Kind::reg) return {register_value(base.index), offset};
  if (base.kind != Kind::variable) return {constant(base.value, Width::double_word), offset};
  const isa::Space home = program_.module->variables[base.index].space;
  const bool is_local = home == isa::Space::param && code_.function != program_.kernel;
  const Address to_generic =
      space == isa::Space::generic ? address::generic_base(is_local ? isa::Space::local : home) : 0;
  return {subscripted(address_of(base.index, base.value + to_generic, Width::double_word), base), offset};
}

Value StepBuilder::wide_address(const isa::Operand& address, isa::Space space) {
  const Pointer at = pointer(address, space);
  const isa::Operand& base = address.parts[0];
  return plus(converted(at.base, Width::double_word), at.offset + (base.kind == Kind::reg ? base.value : 0));
}

Step StepBuilder::blank_step() const {
  Step step;
  step.guard = guard_;
  step.guard_flip = guard_negated_ ? whole_chunk : 0;
  step.code = code_;
  step.instruction = &instruction();
  return step;
}

Step& StepBuilder::add(Step::Kind kind, Binding binding, Values results, Values sources) {
  Step& step = program_.segments.back().steps.emplace_back(blank_step());
  step.kind = kind;
  step.handler = binding.handler;
  step.mode = binding.mode;
  step.results = std::move(results);
  step.sources = std::move(sources);
  return step;
}

Value StepBuilder::compute(Binding binding, Width width, Values sources, Flow flow, unsigned data_sources) {
  const Value result = temporary(width);
  Step& step = add(Step::Kind::compute, binding, {result}, std::move(sources));
  step.guard = no_value;
  step.flow = flow;
  step.data_sources = data_sources;
  return result;
}

void StepBuilder::assign(Value to, Value from, bool is_signed) {
  const Step::Kind kind = width(to) == width(from) ? Step::Kind::copy : Step::Kind::compute;
  Step& step = add(kind, moves::convert(width(to), width(from), is_signed), {to}, {from});
  step.flow = Flow::move;
  step.data_sources = 1;
}

Value StepBuilder::converted(Value from, Width to, bool is_signed) {
  return width(from) == to ? from : compute(moves::convert(to, width(from), is_signed), to, {from}, Flow::move, 1);
}

Value StepBuilder::sum(Value a, Value b) { return compute(moves::add(width(a)), width(a), {a, b}, Flow::carry); }

Step& StepBuilder::access(Handler handler, AccessForm form, Pointer at, Values results, const Values& data) {
  form.offset = at.offset;
  form.wide_address = width(at.base) == Width::double_word;
  Values sources{at.base, constant(0, Width::double_word)};
  sources.insert(sources.end(), data.begin(), data.end());
  Step& step = add(Step::Kind::memory, {handler}, std::move(results), std::move(sources));
  step.access = form;
  return step;
}

Step& StepBuilder::load(isa::Space space, Pointer from, isa::Type element, Values results) {
  const AccessForm form{.space = space,
                        .action = Action::reads,
                        .element_bytes = static_cast<std::uint8_t>(isa::bytes_of(element)),
                        .elements = static_cast<std::uint8_t>(results.size()),
                        .is_signed = isa::is_signed(element)};
  return access(load_handler(form), form, from, std::move(results), {});
}

Step& StepBuilder::store(isa::Space space, Pointer to, isa::Type element, const Values& data) {
  const AccessForm form{.space = space,
                        .action = Action::writes,
                        .element_bytes = static_cast<std::uint8_t>(isa::bytes_of(element)),
                        .elements = static_cast<std::uint8_t>(data.size())};
  return access(store_handler(form), form, to, {}, data);
}

void StepBuilder::order_lanes() { add(Step::Kind::effect, {effects::order_lanes}, {}, {}); }

}  // namespace warpsim::sim
