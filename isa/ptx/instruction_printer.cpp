#include "isa/ptx/instruction_printer.h"

#include <fmt/format.h>

#include "isa/ptx/printer.h"
#include "isa/ptx/special_registers.h"
#include "isa/selector.h"

namespace warpsim::isa {
namespace {

using Kind = Operand::Kind;

std::string print_offset(std::uint64_t offset) {
  return offset == 0 ? std::string() : fmt::format("+{}", static_cast<std::int64_t>(offset));
}

std::string renamed(const std::map<std::uint32_t, std::string>& names, std::uint32_t index, const std::string& own) {
  const auto found = names.find(index);
  return found == names.end() ? own : found->second;
}

}  // namespace

std::string print_constant(std::uint64_t bits, Type type) {
  if (type == Type::f32) return fmt::format("0f{:08X}", bits);
  if (type == Type::f64) return fmt::format("0d{:016X}", bits);
  if (is_signed(type)) {
    const unsigned spare = 64 - bits_of(type);
    return fmt::to_string(static_cast<std::int64_t>(bits << spare) >> spare);
  }
  return bits > 0xffff ? fmt::format("{:#x}", bits) : fmt::to_string(bits);
}

std::string InstructionPrinter::print(const Instruction& instruction, const std::string& list) const {
  const std::string guard = instruction.guard ? fmt::format("@{} ", print(*instruction.guard)) : std::string();
  const std::string operands = print_operands(instruction, list);
  return fmt::format("{}{}{}{}", guard, instruction.mnemonic->spelling, operands.empty() ? "" : " ", operands);
}

std::string InstructionPrinter::print_operands(const Instruction& instruction, const std::string& list) const {
  const std::vector<Operand>& operands = instruction.operands;
  if (instruction.category() == Category::unsupported) return print_raw_operands(instruction);
  if (instruction.is(Op::brx_idx) && !list.empty()) return fmt::format("{}, {}", print(operands[0]), list);
  if (instruction.category() != Category::call) return print_all(operands);
  const std::string results = operands[0].parts.empty() ? std::string() : print(operands[0]) + ", ";
  return fmt::format("{}{}, {}{}{}", results, print(operands[1]), print(operands[2]), list.empty() ? "" : ", ", list);
}

std::string InstructionPrinter::print_raw_operands(const Instruction& instruction) const {
  std::string text;
  std::size_t done = 0;
  for (const RawName& name : instruction.raw_names) {
    if (!name.operand) continue;
    text.append(instruction.raw_operands, done, name.begin - done).append(print(*name.operand));
    done = name.end;
  }
  return text.append(instruction.raw_operands, done);
}

std::string InstructionPrinter::print(const Operand& operand) const {
  switch (operand.kind) {
    case Kind::reg:
      return std::string(operand.negated ? 1 : 0, operand.type == Type::pred ? '!' : '-') +
             renamed(renaming_.registers, operand.index, function_->registers[operand.index].name) +
             name_of(selector_of(operand)) + print_offset(operand.value);
    case Kind::immediate:
      return print_constant(operand.value, operand.type);
    case Kind::special:
      return std::string(special_register_names()[operand.index]) + print_offset(operand.value);
    case Kind::variable:
      return renamed(renaming_.variables, operand.index, module_.variables[operand.index].name) +
             (operand.parts.empty() ? "" : fmt::format("[{}]", print(operand.parts[0]))) + print_offset(operand.value);
    case Kind::function:
      return module_.functions[operand.index].name;
    case Kind::label:
      return label_at(operand.index);
    case Kind::sink:
      return "_";
    case Kind::address:
      return fmt::format("[{}{}]", print_all(operand.parts), print_offset(operand.value));
    case Kind::vector:
      return fmt::format("{{{}}}", print_all(operand.parts));
    case Kind::pair:
      return fmt::format("{}|{}", print(operand.parts[0]), print(operand.parts[1]));
    case Kind::list:
      break;
  }
  return fmt::format("({})", print_all(operand.parts));
}

std::string InstructionPrinter::print_all(const std::vector<Operand>& operands) const {
  std::string text;
  for (const Operand& operand : operands) {
    if (!text.empty()) text += ", ";
    text += print(operand);
  }
  return text;
}

std::string InstructionPrinter::label_at(std::uint32_t instruction) const {
  if (const auto found = renaming_.labels.find(instruction); found != renaming_.labels.end()) return found->second;
  const auto label = std::ranges::lower_bound(function_->labels, instruction, {}, &Label::instruction);
  return label != function_->labels.end() && label->instruction == instruction ? label->name
                                                                               : fmt::format("$at{}", instruction);
}

std::string print_instruction(const Module& module, CodePoint point) {
  const Renaming none;
  return InstructionPrinter(module, &module.functions[point.function], none).print(module.at(point));
}

}  // namespace warpsim::isa
