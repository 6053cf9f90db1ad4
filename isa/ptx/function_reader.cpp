#include "isa/ptx/function_reader.h"

#include <fmt/format.h>

#include "isa/ptx/initialiser.h"
#include "isa/ptx/instruction_reader.h"
#include "isa/ptx/limits.h"
#include "isa/ptx/pragma.h"
#include "isa/suggest.h"

namespace warpsim::isa {
namespace {

bool can_run_off_end(const Function& function) {
  if (function.body.empty()) return true;
  if (!function.labels.empty() && function.labels.back().instruction == function.body.size()) return true;
  const Instruction& last = function.body.back();
  return last.guard || !(last.category() == Category::branch || last.is(Op::ret, Op::exit));
}

Symbol register_symbol(const Declaration& declaration) {
  return {.type = declaration.type, .vector_length = declaration.scalars()};
}

class FunctionReader {
 public:
  FunctionReader(ParseContext& context, const Lexer& lexer, std::uint32_t index)
      : context_(context), lexer_(lexer), index_(index), function_(context.module.functions[index]) {}

  void read() {
    context_.scopes.open();
    const Signature& signature = context_.signatures[index_];
    for (const Declaration& result : signature.results) declare_parameter(result, function_.results);
    for (const Declaration& parameter : signature.parameters) declare_parameter(parameter, function_.parameters);
    if (function_.is_defined) {
      const Token close = read_block();
      if (can_run_off_end(function_)) add(close).mnemonic = match_opcode("ret").mnemonic;
    }
    context_.scopes.close();
  }

 private:
  /// A vector register becomes a parameter for each of its elements.
  void declare_parameter(const Declaration& declaration, std::vector<Operand>& list) {
    if (function_.is_kernel && !declaration.space)
      lexer_.fail(declaration.name, "a kernel's parameters must be `.param`");
    Symbol symbol = declaration.space ? add_variable(declaration) : register_symbol(declaration);
    if (declaration.space) {
      list.push_back({.kind = Operand::Kind::variable, .type = declaration.type, .index = symbol.index});
    } else {
      for (std::uint32_t element = 0; element < symbol.vector_length; ++element)
        list.push_back(operands_.use_register(symbol, declaration.name.text, element));
    }
    if (function_.is_defined && declaration.name.text != "_") context_.scopes.declare(lexer_, declaration.name, symbol);
  }

  Symbol add_variable(const Declaration& declaration) {
    std::vector<Variable>& variables = context_.module.variables;
    variables.push_back(declaration.variable(index_));
    return {Symbol::Kind::variable, static_cast<std::uint32_t>(variables.size() - 1)};
  }

  /// Returns the closing brace.
  Token read_block() {
    const Token open = lexer_.take();
    if (++depth_ > limits::nesting) lexer_.fail(open, fmt::format("blocks nest at most {} deep", limits::nesting));
    context_.scopes.open();
    labels_.open_block();
    while (!lexer_.at("}")) read_statement();
    labels_.close_block(lexer_);
    context_.scopes.close();
    --depth_;
    return lexer_.take();
  }

  void read_statement() {
    if (lexer_.at(Token::Kind::directive)) {
      read_directive();
    } else if (lexer_.at("{")) {
      read_block();
    } else if (lexer_.accept("@")) {
      Operand guard = instructions_.read_guard();
      const Token opcode = lexer_.expect(Token::Kind::word, "an instruction");
      instructions_.read(opcode, add(opcode));
      function_.body.back().guard = std::move(guard);
    } else if (!lexer_.accept(";")) {
      const Token word = lexer_.expect(Token::Kind::word, "an instruction");
      if (lexer_.accept(":")) {
        read_labelled(word);
      } else {
        instructions_.read(word, add(word));
      }
    }
  }

  Instruction& add(const Token& start) {
    Instruction& instruction = function_.body.emplace_back();
    instruction.line = start.line;
    instruction.column = start.column;
    instruction.location = location_;
    instruction.orders = std::exchange(orders_, {});
    return instruction;
  }

  void read_labelled(const Token& name) {
    if (lexer_.accept(".callprototype")) {
      instructions_.read_prototype(name);
    } else if (lexer_.accept(".calltargets")) {
      instructions_.read_call_targets(name);
    } else if (lexer_.accept(".branchtargets")) {
      instructions_.read_branch_targets(name);
    } else {
      labels_.define(lexer_, name);
    }
  }

  void read_directive() {
    if (lexer_.accept(".loc")) {
      location_ = context_.locations.read_location(lexer_);
    } else if (lexer_.accept(".pragma")) {
      for (const std::string& text : read_pragma(lexer_)) {
        for (const auto& [pragma, memory] : ordering_pragmas) {
          if (text == pragma) orders_ = memory;
        }
      }
    } else if (lexer_.accept(".file")) {
      context_.locations.read_file(lexer_);
    } else if (const bool is_extern = lexer_.accept(".extern"); is_extern || at_declaration(lexer_)) {
      Declaration specifiers = read_specifiers(lexer_);
      specifiers.is_extern = is_extern;
      do declare(read_declarator(lexer_, specifiers));
      while (lexer_.accept(","));
      lexer_.expect(";");
    } else {
      const Token token = lexer_.peek();
      lexer_.fail(token, fmt::format("`{}` is no directive of a function's body", token.text),
                  did_you_mean(nearest(token.text, {".reg", ".local", ".shared", ".param", ".loc", ".pragma"})));
    }
  }

  void declare(const Declaration& declaration) {
    if (!declaration.space) {
      const Symbol symbol = register_symbol(declaration);
      if (declaration.numbered) {
        context_.scopes.declare_numbered(lexer_, declaration.name, *declaration.numbered, symbol);
      } else {
        context_.scopes.declare(lexer_, declaration.name, symbol);
      }
      return;
    }
    for (const Declaration& single : context_.expand(lexer_, declaration)) {
      context_.scopes.declare(lexer_, single.name, add_variable(single));
    }
    if (!declaration.numbered && lexer_.accept("=")) {
      read_initialiser(context_, lexer_, declaration, context_.module.variables.back());
    }
  }

  ParseContext& context_;
  Lexer lexer_;
  std::uint32_t index_;
  Function& function_;
  OperandReader operands_{context_, lexer_, function_};
  Labels labels_{function_};
  InstructionReader instructions_{context_, lexer_, function_, operands_, labels_};
  std::uint32_t location_ = 0;
  std::size_t depth_ = 0;
  OrderedMemory orders_;  // Of the next instruction.
};

}  // namespace

void read_function(ParseContext& context, const Lexer& lexer, std::uint32_t index) {
  FunctionReader(context, lexer, index).read();
}

}  // namespace warpsim::isa
