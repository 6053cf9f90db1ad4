#include "sim/decode/calls.h"

#include <fmt/core.h>

#include "sim/exec/effects.h"
#include "sim/exec/libc/builtins.h"
#include "sim/exec/moves.h"

namespace warpsim::sim {
namespace {

using Kind = isa::Operand::Kind;
constexpr std::size_t word_bytes = 8;
constexpr std::uint64_t largest_parameter = 64 * 1024;

}  // namespace

std::size_t CallLowering::word_count(const isa::Operand& operand) const {
  if (operand.kind != Kind::variable) return 1;
  const isa::Variable& variable = builder_.program().module->variables[operand.index];
  if (variable.size > largest_parameter) {
    builder_.refuse(
        fmt::format("`{}` is larger than the {} bytes that a parameter may have", variable.name, largest_parameter));
  }
  return (variable.size + word_bytes - 1) / word_bytes;
}

Value CallLowering::word(std::uint32_t variable, std::size_t index) {
  const auto [known, is_new] = words_.try_emplace({variable, index});
  if (is_new) known->second = builder_.temporary(Width::double_word);
  return known->second;
}

Value CallLowering::read_word(const isa::Operand& operand, std::size_t index) {
  if (operand.kind != Kind::variable) return builder_.converted(builder_.read(operand), Width::double_word);
  if (!is_in_memory(operand.index)) return word(operand.index, index);
  const Value value = builder_.temporary(Width::double_word);
  const Address generic =
      address::generic_base(address::space_of(builder_.program().variable_addresses[operand.index]));
  builder_.load(isa::Space::generic,
                {builder_.address_of(operand.index, generic + index * word_bytes, Width::double_word)}, isa::Type::b64,
                {value});
  return value;
}

void CallLowering::write_word(const isa::Operand& operand, std::size_t index, Value from) {
  if (operand.kind != Kind::variable) {
    builder_.assign(builder_.write(operand), from);
  } else if (is_in_memory(operand.index)) {
    builder_.store(isa::Space::local, {builder_.address_of(operand.index, index * word_bytes, Width::double_word)},
                   isa::Type::b64, {from});
  } else {
    builder_.assign(word(operand.index, index), from);
  }
}

Value CallLowering::transfer(std::size_t index) {
  while (transfers_.size() <= index) {
    transfers_.push_back(builder_.temporary(Width::double_word));
    builder_.program().values.back().spans_calls = true;
  }
  return transfers_[index];
}

bool CallLowering::lower_parameter_access() {
  const isa::Instruction& instruction = builder_.instruction();
  const bool loads = instruction.category() == isa::Category::load;
  if ((!loads && instruction.category() != isa::Category::store) || instruction.space() != isa::Space::param)
    return false;
  const isa::Operand& address = instruction.operands[loads ? 1 : 0];
  const isa::Operand& base = address.parts[0];
  if (base.kind != Kind::variable || is_in_memory(base.index)) return false;

  const isa::Variable& variable = builder_.program().module->variables[base.index];
  if (!base.parts.empty()) builder_.refuse(fmt::format("`{}` can be indexed only by a constant", variable.name));
  const isa::Type type = instruction.type();
  const unsigned bytes = isa::bytes_of(type);
  std::uint64_t offset = base.value + address.value;
  isa::for_each_leaf(instruction.operands[loads ? 0 : 1], [&](const isa::Operand& leaf) {
    if (offset >= variable.size || offset % bytes != 0) {
      builder_.refuse(fmt::format("no aligned {} bytes lie at offset {} of `{}`", bytes, offset, variable.name));
    }
    const Value held = word(base.index, offset / word_bytes);
    if (loads) {
      builder_.assign(builder_.write(leaf), bytes == word_bytes
                                                ? held
                                                : builder_.compute(moves::extract(type, offset % word_bytes),
                                                                   Width::word, {held}, Flow::move, 1));
    } else if (bytes == word_bytes || bytes >= variable.size) {
      builder_.assign(held, builder_.read(leaf));
    } else {
      builder_.assign(held, builder_.compute(moves::insert(type, offset % word_bytes), Width::double_word,
                                             {held, builder_.read(leaf)}, Flow::move, 2));
    }
    offset += bytes;
  });
  return true;
}

// A stack pointer is the number of bytes that `alloca` has taken from its window of local memory.
Value CallLowering::stack_pointer() {
  if (stack_pointer_ != no_value) return stack_pointer_;
  Program& program = builder_.program();
  stack_base_ = address::of_window(program.local.size());
  program.local.push_back({"alloca", effects::alloca_bytes});
  stack_pointer_ = builder_.temporary(Width::word);
  program.values.back().spans_calls = true;
  return stack_pointer_;
}

void CallLowering::lower_stack_change() {
  const isa::Instruction& instruction = builder_.instruction();
  const std::vector<isa::Operand>& operands = instruction.operands;
  if (instruction.is(Op::stacksave)) {
    builder_.assign(builder_.write(operands[0]), stack_pointer());
  } else if (instruction.is(Op::stackrestore)) {
    builder_.assign(stack_pointer(), builder_.read(operands[0]));
  } else {
    const auto alignment = static_cast<std::uint32_t>(operands.size() > 2 ? operands[2].value : 8);
    if (!std::has_single_bit(alignment)) builder_.refuse("an alignment must be a power of two");
    const Value result = builder_.write(operands[0]), pointer = stack_pointer();
    const Value start = builder_.temporary(builder_.width(result));
    builder_.add(Step::Kind::effect, {effects::grow_stack, alignment}, {start, pointer},
                 {pointer, builder_.read(operands[1])});
    builder_.assign(result, builder_.sum(start, builder_.constant(stack_base_, builder_.width(result))));
  }
}

bool CallLowering::lower_builtin() {
  const std::vector<isa::Operand>& operands = builder_.instruction().operands;
  if (operands[1].kind != Kind::function) return false;
  const isa::Function& callee = builder_.program().module->functions[operands[1].index];
  if (callee.is_kernel) builder_.refuse(fmt::format("`{}` is a kernel, which cannot be called", callee.name));
  if (callee.is_defined) return false;

  const std::optional<Builtin> builtin = find_builtin(callee.name);
  if (!builtin) {
    builder_.refuse(
        fmt::format("`{}` is not defined in this module, and warpsim does not supply it", callee.name),
        "a PTX file must define all that its kernel calls; name each .cu file of a program on the command line");
  }
  Values arguments;
  for (const isa::Operand& argument : operands[2].parts) {
    for (std::size_t index = 0; index < word_count(argument); ++index) arguments.push_back(read_word(argument, index));
  }
  if (builtin->argument_count != arguments.size())
    builder_.refuse(fmt::format("`{}` takes {} arguments", callee.name, builtin->argument_count));
  const Value result = builder_.temporary(Width::double_word);
  if (builtin->output) {
    const Value output = builder_.temporary(Width::double_word);
    builder_.add(builtin->kind, {builtin->handler}, {result, output}, arguments);
    builder_.store(isa::Space::generic, {arguments[0]}, *builtin->output, {output});
  } else {
    builder_.add(builtin->kind, {builtin->handler}, {result}, std::move(arguments));
  }
  if (!operands[0].parts.empty()) write_word(operands[0].parts[0], 0, result);
  return true;
}

void CallLowering::send(const std::vector<isa::Operand>& operands) {
  std::size_t position = 0;
  for (const isa::Operand& operand : operands) {
    for (std::size_t index = 0; index < word_count(operand); ++index) {
      builder_.assign(transfer(position++), read_word(operand, index));
    }
  }
}

void CallLowering::receive(const std::vector<isa::Operand>& operands) {
  std::size_t position = 0;
  for (const isa::Operand& operand : operands) {
    for (std::size_t index = 0; index < word_count(operand); ++index) write_word(operand, index, transfer(position++));
  }
}

void CallLowering::change_activation(std::int64_t change) {
  const Value activation = builder_.program().activations[builder_.code().function];
  if (activation == no_value) return;
  const Value distance =
      builder_.constant(static_cast<Address>(change) << address::activation_shift, Width::double_word);
  builder_.assign(activation, builder_.sum(activation, distance));
}

void CallLowering::enter() {
  const isa::Module& module = *builder_.program().module;
  change_activation(1);
  for (const auto& [variable, generic] : builder_.program().variable_addresses) {
    if (module.variables[variable].owner == builder_.code().function &&
        address::space_of(generic) == isa::Space::local) {
      builder_.add(Step::Kind::effect, {effects::begin_variable}, {},
                   {builder_.address_of(variable, 0, Width::double_word)});
    }
  }
  const isa::Function& function = module.functions[builder_.code().function];
  const bool allocates =
      std::ranges::any_of(function.body, [](const isa::Instruction& line) { return line.is(Op::alloca); });
  callers_stack_pointer_ = allocates ? builder_.temporary(Width::word) : no_value;
  if (allocates) builder_.assign(callers_stack_pointer_, stack_pointer());
  receive(function.parameters);
}

void CallLowering::leave() {
  send(builder_.program().module->functions[builder_.code().function].results);
  if (callers_stack_pointer_ != no_value) builder_.assign(stack_pointer(), callers_stack_pointer_);
  change_activation(-1);
}

}  // namespace warpsim::sim
