#include "isa/ptx/labels.h"

#include <fmt/format.h>

#include "isa/suggest.h"

namespace warpsim::isa {

void Labels::close_block(const Lexer& lexer) {
  const Block block = std::move(blocks_.back());
  blocks_.pop_back();
  for (const std::uint32_t index : block.open_uses) {
    Use& use = uses_[index];
    if (const std::uint32_t* found = block.defined.find(use.name.text)) {
      use.instruction = *found;
    } else if (blocks_.empty()) {
      fail_unknown(lexer, use.name);
    } else {
      blocks_.back().open_uses.push_back(index);
    }
  }
  if (!blocks_.empty() || uses_.empty()) return;
  for (Instruction& instruction : function_.body) {
    if (instruction.category() == Category::branch) patch(instruction.operands.back());
  }
}

void Labels::define(const Lexer& lexer, const Token& name) {
  const auto instruction = static_cast<std::uint32_t>(function_.body.size());
  if (!blocks_.back().defined.insert(name.text, instruction).second) {
    lexer.fail(name, fmt::format("label `{}` is defined twice", name.text));
  }
  function_.labels.push_back({names_.claim(name.text), instruction});
}

Operand Labels::use(const Token& name) {
  const auto index = static_cast<std::uint32_t>(uses_.size());
  uses_.push_back({name});
  blocks_.back().open_uses.push_back(index);
  return {.kind = Operand::Kind::label, .index = index};
}

void Labels::patch(Operand& operand) const {
  if (operand.kind == Operand::Kind::label) operand.index = uses_[operand.index].instruction;
  for (Operand& part : operand.parts) patch(part);
}

void Labels::fail_unknown(const Lexer& lexer, const Token& name) const {
  std::vector<std::string_view> known;
  known.reserve(function_.labels.size());
  for (const Label& label : function_.labels) known.push_back(label.name);
  const auto meant = nearest(name.text, known);
  lexer.fail(name, fmt::format("unknown label `{}`", name.text),
             meant == name.text ? "it is defined in another `{ }` block, and visible only there" : did_you_mean(meant));
}

}  // namespace warpsim::isa
