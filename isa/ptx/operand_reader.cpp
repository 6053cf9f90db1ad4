#include "isa/ptx/operand_reader.h"

#include <fmt/format.h>

#include <utility>

#include "isa/ptx/constant.h"
#include "isa/ptx/special_registers.h"

namespace warpsim::isa {
namespace {

using Kind = Operand::Kind;

constexpr std::string_view element_letters = "xyzw";

std::optional<Operand> find_special(std::string_view name) {
  const auto names = special_register_names();
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) return std::nullopt;
  return Operand{.kind = Kind::special, .type = Type::u32, .index = static_cast<std::uint32_t>(found - names.begin())};
}

/// `%tid` and its like as a whole.
std::optional<Operand> find_special_vector(std::string_view name) {
  Operand vector{.kind = Kind::vector};
  for (const char axis : {'x', 'y', 'z'}) {
    const auto element = find_special(fmt::format("{}.{}", name, axis));
    if (!element) return std::nullopt;
    vector.parts.push_back(*element);
  }
  vector.parts.push_back({.type = Type::s64});
  return vector;
}

}  // namespace

Operand OperandReader::read() {
  if (lexer_.accept("[")) return read_address();
  if (lexer_.accept("{")) return read_sequence(Kind::vector, "}");
  Operand first = read_leaf();
  if (!lexer_.accept("|")) return first;
  return {.kind = Kind::pair, .parts = {std::move(first), read_leaf()}};
}

bool OperandReader::read_plain_register(Operand& operand) {
  if (!lexer_.at(Token::Kind::word) || !lexer_.at_last_of_operand() || lexer_.at("_")) return false;
  Symbol* symbol = context_.scopes.find(lexer_.peek().text);
  if (symbol == nullptr || symbol->kind != Symbol::Kind::reg || symbol->vector_length != 1) return false;
  if (symbol->index == Symbol::unused) number_register(*symbol, lexer_.peek().text, symbol->type);
  operand.kind = Kind::reg;
  operand.type = symbol->type;
  operand.index = symbol->index;
  lexer_.take();
  return true;
}

Operand OperandReader::read_leaf() {
  if (lexer_.at(Token::Kind::word)) {
    const std::string_view name = lexer_.peek().text;
    Operand named = read_name();
    if (at_operator(lexer_)) throw RefusedOperand{fmt::format("{} in an expression", name)};
    return named;
  }
  if (lexer_.at("!")) {
    Lexer ahead = lexer_;
    const Token mark = ahead.take();
    if (ahead.at(Token::Kind::word)) {
      lexer_ = ahead;
      Operand predicate = read_name();
      if (predicate.kind != Kind::reg || predicate.type != Type::pred)
        lexer_.fail(mark, "`!` needs a predicate register");
      predicate.negated = true;
      return predicate;
    }
  }
  if (!lexer_.at_last_of_operand()) refuse_warp_size_expression();
  const Constant constant = read_constant(lexer_);
  return {.kind = Kind::immediate, .type = constant.type, .value = constant.bits};
}

Operand OperandReader::read_sequence(Kind kind, std::string_view close) {
  Operand sequence{.kind = kind};
  if (lexer_.accept(close)) return sequence;
  do sequence.parts.push_back(read_leaf());
  while (lexer_.accept(","));
  lexer_.expect(close);
  return sequence;
}

Operand OperandReader::read_address() {
  Operand address{.kind = Kind::address, .type = Type::u64};
  Operand& base = address.parts.emplace_back(
      lexer_.at(Token::Kind::word) ? read_name() : Operand{.type = Type::u64, .value = read_integer(lexer_)});
  refuse_warp_size_expression();
  address.value = base.kind == Kind::variable ? std::exchange(base.value, 0) : read_offset(lexer_);
  lexer_.expect("]");
  return address;
}

Operand OperandReader::read_name() {
  const Token name = lexer_.take();
  if (name.text == "_") return {.kind = Kind::sink};
  Symbol* symbol = context_.scopes.find(name.text);
  if (symbol == nullptr) {
    auto found = find_special(name.text);
    if (!found) found = find_element(name.text);
    if (!found) found = find_special_vector(name.text);
    if (!found) throw UnknownName{name};
    return *found;
  }
  if (symbol->kind == Symbol::Kind::variable) return read_variable(symbol->index);
  if (symbol->kind == Symbol::Kind::function)
    return {.kind = Kind::function, .type = Type::u64, .index = symbol->index};
  if (symbol->kind == Symbol::Kind::texture) throw UnknownName{name};
  if (symbol->kind != Symbol::Kind::reg) lexer_.fail(name, fmt::format("`{}` cannot be used here", name.text));
  return use_whole_register(*symbol, name.text);
}

std::optional<Operand> OperandReader::find_register_or_variable(std::string_view name) {
  Symbol* symbol = context_.scopes.find(name);
  if (symbol == nullptr) return find_element(name);
  if (symbol->kind == Symbol::Kind::variable) return Operand{.kind = Kind::variable, .index = symbol->index};
  if (symbol->kind != Symbol::Kind::reg) return std::nullopt;
  return use_whole_register(*symbol, name);
}

Operand OperandReader::use_whole_register(Symbol& symbol, std::string_view name) {
  if (symbol.vector_length == 1) return use_register(symbol, name);
  Operand vector{.kind = Kind::vector};
  for (std::uint32_t element = 0; element < symbol.vector_length; ++element) {
    vector.parts.push_back(use_register(symbol, name, element));
  }
  return vector;
}

void OperandReader::refuse_warp_size_expression() const {
  if (!at_operand_end(lexer_) && depends_on_warp_size(lexer_)) throw RefusedOperand{"WARP_SZ in an expression"};
}

Operand OperandReader::read_variable(std::uint32_t index) {
  Operand operand{.kind = Kind::variable, .type = Type::u64, .index = index};
  if (lexer_.accept("[")) {
    operand.value = read_integer(lexer_) * bytes_of(context_.module.variables[index].type);
    lexer_.expect("]");
  }
  refuse_warp_size_expression();
  operand.value += read_offset(lexer_);
  return operand;
}

/// `v.x` of a vector register.
std::optional<Operand> OperandReader::find_element(std::string_view name) {
  if (name.size() < 3 || name[name.size() - 2] != '.') return std::nullopt;
  const std::size_t element = std::min(element_letters.find(name.back()), std::string_view("rgba").find(name.back()));
  name.remove_suffix(2);
  Symbol* symbol = context_.scopes.find(name);
  if (symbol == nullptr || symbol->vector_length == 1 || element >= symbol->vector_length) return std::nullopt;
  return use_register(*symbol, name, element);
}

Operand OperandReader::use_register(Symbol& symbol, std::string_view name, std::uint32_t element) {
  const bool is_vector = symbol.vector_length > 1;
  if (is_vector && symbol.index == Symbol::unused) {
    symbol.index = elements_.size();
    elements_.resize(elements_.size() + symbol.vector_length);
  }
  Symbol& scalar = is_vector ? elements_[symbol.index + element] : symbol;
  if (scalar.index == Symbol::unused) {
    if (is_vector) name = context_.made_names.emplace_back(fmt::format("{}_{}", name, element));
    number_register(scalar, name, symbol.type);
  }
  return {.kind = Kind::reg, .type = symbol.type, .index = scalar.index};
}

void OperandReader::number_register(Symbol& symbol, std::string_view name, Type type) {
  symbol.index = function_.registers.size();
  function_.registers.push_back({register_names_.claim(name), type});
}

}  // namespace warpsim::isa
