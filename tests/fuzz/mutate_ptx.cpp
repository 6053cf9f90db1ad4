#include "fuzz/mutate_ptx.h"

#include <fmt/format.h>

#include "isa/form.h"
#include "isa/opcode.h"
#include "isa/ptx/parser.h"
#include "isa/ptx/special_registers.h"

namespace warpsim::fuzz {
namespace {

using isa::Type;
using Shape = isa::OperandRule::Shape;

class StatementMaker {
 public:
  StatementMaker(const isa::Module& module, const isa::Function& function, Random& random)
      : module_(module), function_(function), random_(random) {}

  std::string statement() {
    const std::string opcode = spelling();
    std::vector<std::string> operands;
    for (const isa::OperandRule& rule : isa::match_opcode(opcode).operands) {
      if (!rule.optional || random_.one_in(2)) operands.push_back(operand(rule));
    }
    const std::string guard = random_.one_in(4) ? fmt::format("@{} ", some_register(Type::pred)) : "";
    return fmt::format("{}{} {};\n", guard, opcode, fmt::join(operands, ", "));
  }

 private:
  std::string spelling() {
    const isa::InstructionRow* row = &random_.pick(isa::instruction_table());
    while (row->forms.empty()) row = &random_.pick(isa::instruction_table());
    const std::vector<isa::Form> forms = isa::forms_of(*row);
    std::string text(row->name);
    for (const isa::Choice& choice : random_.pick(forms).choices) {
      if (!choice.optional || random_.one_in(2)) text += fmt::format(".{}", random_.pick(choice.words));
    }
    return text;
  }

  std::string operand(const isa::OperandRule& rule) {
    if (rule.shape == Shape::constant) return edge_number(random_);
    if (rule.shape == Shape::address) return address();
    if (rule.shape == Shape::label) return function_.labels.empty() ? "" : random_.pick(function_.labels).name;
    if (rule.shape == Shape::mask && !rule.written && random_.one_in(2)) return "-1";
    if (rule.shape == Shape::pair && random_.one_in(2)) return scalar(rule) + '|' + some_register(Type::pred);
    if (rule.shape != Shape::vector) return scalar(rule);
    std::vector<std::string> parts(rule.length);
    for (std::string& part : parts) part = scalar(rule);
    return fmt::format("{{{}}}", fmt::join(parts, ", "));
  }

  std::string scalar(const isa::OperandRule& rule) {
    if (rule.written) return random_.one_in(20) ? "_" : some_register(rule.type);
    if (!random_.one_in(4)) return some_register(rule.type);
    if (isa::is_float(rule.type)) return edge_number(random_) + ".0";
    return random_.one_in(6) ? std::string(random_.pick(isa::special_register_names())) : edge_number(random_);
  }

  std::string address() {
    const bool is_named = !module_.variables.empty() && random_.one_in(3);
    return fmt::format("[{}+{}]", is_named ? random_.pick(module_.variables).name : some_register(Type::u64),
                       random_.one_in(8) ? edge_number(random_) : std::to_string(16 * random_.below(3)));
  }

  std::string some_register(Type type) {
    std::vector<std::string_view> names;
    for (const isa::Register& candidate : function_.registers) {
      const bool is_alike = isa::is_untyped(candidate.type) || isa::is_float(candidate.type) == isa::is_float(type);
      if (is_alike && isa::bits_of(candidate.type) == isa::bits_of(type)) names.push_back(candidate.name);
    }
    return names.empty() ? "_" : std::string(random_.pick(names));
  }

  const isa::Module& module_;
  const isa::Function& function_;
  Random& random_;
};

}  // namespace

std::string mutate_ptx(std::string text, Random& random) {
  bool is_changed = false;
  const auto insert_statement = [&] {
    const isa::Module module = isa::parse_ptx(text, "seed.ptx");
    if (module.functions.empty()) return;
    const isa::Function& function = random.pick(module.functions);
    if (function.body.empty()) return;
    const std::string_view line = isa::split(module.text, '\n')[random.pick(function.body).line - 1];
    text.insert(line.data() - module.text.data(), StatementMaker(module, function, random).statement());
    is_changed = true;
  };
  if (random.one_in(2)) accepts(insert_statement);
  return is_changed ? text : mutate_text(std::move(text), random);
}

}  // namespace warpsim::fuzz
