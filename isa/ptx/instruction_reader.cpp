#include "isa/ptx/instruction_reader.h"

#include <fmt/format.h>

#include "isa/ptx/constant.h"
#include "isa/ptx/instruction_printer.h"
#include "isa/ptx/limits.h"
#include "isa/ptx/special_registers.h"
#include "isa/ptx/validator.h"
#include "isa/selector.h"

namespace warpsim::isa {

using Kind = Operand::Kind;

namespace {

/// Whether a texture instruction ends in a depth to compare with, which may follow its offsets or take their place.
bool compares_depth(const Instruction& instruction, const std::vector<OperandRule>& rules) {
  const std::vector<Operand>& operands = instruction.operands;
  if (!instruction.is(Op::tex, Op::tld4) || operands.size() < rules.size()) return false;
  const Operand& last = operands.back();
  return last.kind != Kind::vector &&
         (is_float(last.type) || instruction.mnemonic->geometry.axes > 1 || operands.size() > rules.size());
}

}  // namespace

Operand InstructionReader::read_guard() {
  const Token start = lexer_.peek();
  try {
    const bool negated = lexer_.accept("!");
    if (!lexer_.at(Token::Kind::word)) lexer_.fail_expected("a predicate register");
    Operand guard = operands_.read_name();
    if (guard.kind != Kind::reg || guard.type != Type::pred) lexer_.fail(start, "a guard must be a `.pred` register");
    guard.negated = negated;
    return guard;
  } catch (const UnknownName& unknown) {
    fail_undeclared(unknown.name);
  }
}

void InstructionReader::read(const Token& opcode, Instruction& instruction) {
  const Opcode& matched = read_opcode(opcode);
  instruction.mnemonic = matched.mnemonic;
  const Lexer at_operands = lexer_;
  if (!matched.unsupported.empty()) return refuse(instruction, matched.unsupported);
  std::string refused;
  try {
    if (instruction.category() == Category::call) {
      read_call(instruction);
    } else if (!read_operands(opcode, matched, instruction)) {
      refused = instruction.category() == Category::texture
                    ? fmt::format("{} with a depth to compare", matched.mnemonic->spelling)
                    : fmt::format("{} with {} operands", matched.mnemonic->spelling, instruction.operands.size());
    }
  } catch (const UnknownName& unknown) {
    lexer_ = at_operands;
    refused = refused_name_ahead();
    if (refused.empty()) fail_undeclared(unknown.name);
  }
  if (!refused.empty()) {
    lexer_ = at_operands;
    require_vectors_alone(instruction.category());
    refuse(instruction, std::move(refused));
  }
}

const Opcode& InstructionReader::read_opcode(const Token& token) {
  std::string_view spelling = token.text;
  if (lexer_.at(Token::Kind::directive) && lexer_.peek().line == token.line) {  // `ld .global .u32`
    std::string& joined = context_.made_names.emplace_back(spelling);
    while (lexer_.at(Token::Kind::directive)) joined += lexer_.take().text;
    spelling = joined;
  }
  if (const Opcode* known = context_.opcodes.find(spelling)) return *known;
  try {
    return context_.opcodes.insert(spelling, match_opcode(spelling)).first;
  } catch (const InputError& error) {
    lexer_.fail(token, error.what(), error.help());
  }
}

/// False if these are the operands of a form that is refused.
bool InstructionReader::read_operands(const Token& token, const Opcode& opcode, Instruction& instruction) {
  const std::vector<OperandRule>& rules = opcode.operands;
  std::vector<Operand>& operands = instruction.operands;
  operands.reserve(rules.size());
  starts_.clear();
  const bool is_video = video_fields(*opcode.mnemonic) != 0;
  const bool has_operands = !lexer_.at(";") && !(rules.empty() && lexer_.peek().line > token.line);
  for (bool more = has_operands; more; more = lexer_.accept(",")) {
    starts_.push_back(lexer_.peek());
    const auto shape = operands.size() < rules.size() ? rules[operands.size()].shape : OperandRule::Shape::scalar;
    if (is_video) {
      operands.push_back(operands_.read_video_operand());
    } else {
      read_operand(shape, operands.emplace_back());
    }
  }
  if (!lexer_.at(";") && has_operands && lexer_.peek().line == starts_.back().line) lexer_.fail_expected("`,` or `;`");
  lexer_.expect(";");

  if (opcode.has_refused_variant && operands.size() == rules.size() + 1) return false;
  if (compares_depth(instruction, rules)) return false;
  const bool has_all = operands.size() == rules.size();
  const auto has_optional = [&] { return std::ranges::any_of(rules, &OperandRule::optional); };
  if (!has_all && (operands.size() + 1 != rules.size() || !has_optional())) {  // No form has two optional operands.
    const std::string range = has_optional() ? fmt::format("{} or ", rules.size() - 1) : "";
    lexer_.fail(token, fmt::format("`{}` takes {}{} operand{}, not {}", opcode.mnemonic->spelling, range, rules.size(),
                                   rules.size() == 1 ? "" : "s", operands.size()));
  }
  std::size_t next = 0;
  for (const OperandRule& rule : rules) {
    if (rule.optional && !has_all) continue;
    const Validator validator(context_.module, function_, *opcode.mnemonic, lexer_, starts_[next]);
    validator.check(operands[next], rule);
    if (is_video) validator.check_video(operands, next);
    ++next;
  }
  return true;
}

void InstructionReader::read_operand(OperandRule::Shape shape, Operand& operand) {
  if (shape == OperandRule::Shape::label) {
    operand = labels_.use(lexer_.expect(Token::Kind::word, "a label"));
  } else if (shape == OperandRule::Shape::labels) {
    operand = read_target_list();
  } else if (shape == OperandRule::Shape::texel) {
    operand = operands_.read_texel();
  } else if (!operands_.read_plain_register(operand)) {
    operand = operands_.read();
  }
}

Operand InstructionReader::read_target_list() {
  const Token name = lexer_.peek();
  const Operand& list = branch_targets_[read_symbol(Symbol::Kind::branch_targets, "`.branchtargets` list").index];
  context_.branch_targets += list.parts.size();
  if (context_.branch_targets > limits::branch_targets) {
    lexer_.fail(name, fmt::format("the `brx.idx` of a file have at most {} targets in all", limits::branch_targets));
  }
  return list;
}

void InstructionReader::read_call(Instruction& instruction) {
  Operand results{.kind = Kind::list}, arguments{.kind = Kind::list};
  if (lexer_.accept("(")) {
    results = operands_.read_sequence(Kind::list, ")");
    lexer_.expect(",");
  }
  const Token start = lexer_.peek();
  Operand callee = operands_.read_leaf();
  bool more = lexer_.accept(",");
  if (more && lexer_.accept("(")) {
    arguments = operands_.read_sequence(Kind::list, ")");
    more = lexer_.accept(",");
  }
  const Signature* signature = nullptr;
  if (callee.kind == Kind::function) {
    if (context_.module.functions[callee.index].is_kernel) lexer_.fail(start, "a kernel cannot be called");
    if (more) lexer_.fail(start, "a direct call takes no prototype");
    signature = &context_.signatures[callee.index];
  } else if (callee.kind != Kind::reg || is_float(callee.type) || bits_of(callee.type) < 32) {
    lexer_.fail(start, "expected a function, or an integer register that holds its address");
  } else if (!more) {
    lexer_.fail(start, "a call through a register needs a `.callprototype` or `.calltargets` after its arguments");
  } else {
    signature = read_indirect_signature();
  }
  lexer_.expect(";");
  const Validator validator(context_.module, function_, *instruction.mnemonic, lexer_, start);
  validator.check_list(results, signature->results, true);
  validator.check_list(arguments, signature->parameters, false);
  instruction.operands = {std::move(results), std::move(callee), std::move(arguments)};
}

/// From a prototype, or from the first function of a call table.
const Signature* InstructionReader::read_indirect_signature() {
  const Symbol* table = context_.scopes.find(lexer_.peek().text);
  if (table != nullptr && table->kind == Symbol::Kind::variable) {
    const std::vector<Relocation>& entries = context_.module.variables[table->index].relocations;
    if (!entries.empty() && entries.front().target.kind == Kind::function) {
      lexer_.take();
      return &context_.signatures[entries.front().target.index];
    }
  }
  if (table != nullptr && table->kind == Symbol::Kind::call_targets) {
    lexer_.take();
    return &context_.signatures[table->index];
  }
  return &prototypes_[read_symbol(Symbol::Kind::prototype, "call prototype").index];
}

void InstructionReader::read_prototype(const Token& name) {
  Signature signature{.results = read_parameters(lexer_)};
  lexer_.expect("_");
  signature.parameters = read_parameters(lexer_);
  Function ignored;
  read_function_directives(lexer_, ignored);
  lexer_.expect(";");
  context_.scopes.declare(lexer_, name, {Symbol::Kind::prototype, static_cast<std::uint32_t>(prototypes_.size())});
  prototypes_.push_back(std::move(signature));
}

void InstructionReader::read_call_targets(const Token& name) {
  const std::uint32_t first = read_symbol(Symbol::Kind::function, "function").index;
  while (lexer_.accept(",")) read_symbol(Symbol::Kind::function, "function");
  lexer_.expect(";");
  context_.scopes.declare(lexer_, name, {Symbol::Kind::call_targets, first});
}

void InstructionReader::read_branch_targets(const Token& name) {
  Operand list{.kind = Kind::list};
  do {
    const Declaration label = read_declarator(lexer_, {});  // `L<2>` stands for `L0, L1`, as it does for variables.
    for (const Declaration& single : context_.expand(lexer_, label)) list.parts.push_back(labels_.use(single.name));
  } while (lexer_.accept(","));
  if (list.parts.empty()) lexer_.fail(name, "a `.branchtargets` list needs a label");
  lexer_.expect(";");
  context_.scopes.declare(lexer_, name,
                          {Symbol::Kind::branch_targets, static_cast<std::uint32_t>(branch_targets_.size())});
  branch_targets_.push_back(std::move(list));
}

const Symbol& InstructionReader::read_symbol(Symbol::Kind kind, std::string_view what) {
  const Token name = lexer_.expect_name();
  const Symbol* symbol = context_.scopes.find(name.text);
  if (symbol != nullptr && symbol->kind == kind) return *symbol;
  lexer_.fail(name, fmt::format("`{}` is no {}", name.text, what),
              symbol == nullptr ? context_.scopes.help_for(name.text) : std::string());
}

/// Keeps the operands as text, in which registers have the names that are unique in the function.
void InstructionReader::refuse(Instruction& instruction, std::string what) {
  if (instruction.category() != Category::unsupported) {
    auto mnemonic = std::make_shared<Mnemonic>(*instruction.mnemonic);
    mnemonic->category = Category::unsupported;
    instruction.mnemonic = std::move(mnemonic);
  }
  instruction.unsupported = std::move(what);
  instruction.operands.clear();
  const Renaming none;
  const InstructionPrinter printer(context_.module, &function_, none);
  const char* previous_end = lexer_.peek().text.data();
  for (std::size_t depth = 0; depth != 0 || !lexer_.accept(";");) {
    if (lexer_.at(";")) lexer_.fail_expected("`}`");
    if (lexer_.at(Token::Kind::end) || (lexer_.at("}") && depth-- == 0)) lexer_.expect(";");
    if (lexer_.at("{")) ++depth;
    const bool is_name = lexer_.at(Token::Kind::word);
    const std::string_view text = lexer_.take().text;
    if (text.data() != previous_end) instruction.raw_operands += ' ';
    const std::optional<Operand> named = operands_.find_register_or_variable(text);
    const std::size_t begin = instruction.raw_operands.size();
    instruction.raw_operands += named ? printer.print(*named) : std::string(text);
    if (is_name) instruction.raw_names.push_back({begin, instruction.raw_operands.size(), named});
    previous_end = text.data() + text.size();
  }
}

/// A vector register is a whole operand, and not of a call, even where something else about the statement is refused.
void InstructionReader::require_vectors_alone(Category category) const {
  int depth = 0;
  bool starts_operand = true;
  for (Lexer ahead = lexer_; !ahead.at(";") && !ahead.at(Token::Kind::end);) {
    depth += (ahead.at("[") || ahead.at("{") || ahead.at("(")) - (ahead.at("]") || ahead.at("}") || ahead.at(")"));
    const Token token = ahead.take();
    const Symbol* symbol = context_.scopes.find(token.text);
    const bool is_vector = symbol != nullptr && symbol->kind == Symbol::Kind::reg && symbol->vector_length > 1;
    const bool is_alone = starts_operand && (ahead.at(",") || ahead.at(";"));
    if (is_vector && (!is_alone || category == Category::call))
      lexer_.fail(token, fmt::format("the vector `{}` cannot be used here", token.text));
    starts_operand = depth == 0 && token.text == ",";
  }
}

/// The first name of the statement that is real PTX and does not run here.
std::string InstructionReader::refused_name_ahead() const {
  for (Lexer ahead = lexer_; !ahead.at(";") && !ahead.at(Token::Kind::end);) {
    const std::string_view name = ahead.take().text;
    const Symbol* symbol = context_.scopes.find(name);
    if (symbol != nullptr ? symbol->kind == Symbol::Kind::texture : is_refused_special_register(name)) {
      return std::string(name);
    }
  }
  return {};
}

void InstructionReader::fail_undeclared(const Token& name) const {
  lexer_.fail(name, fmt::format("undeclared {} `{}`", name.text.starts_with('%') ? "register" : "name", name.text),
              context_.scopes.help_for(name.text));
}

}  // namespace warpsim::isa
