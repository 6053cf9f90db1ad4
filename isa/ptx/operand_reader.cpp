#include "isa/ptx/operand_reader.h"

#include <fmt/format.h>

#include <utility>

#include "isa/ptx/constant.h"
#include "isa/ptx/special_registers.h"
#include "isa/selector.h"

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

bool starts_warp_size_expression(const Lexer& lexer) {
  if (!lexer.at("WARP_SZ")) return false;
  Lexer ahead = lexer;
  ahead.take();
  return at_operator(ahead) || ahead.at("?");
}

/// Which element `v.y` or `v.g` names.
std::optional<std::size_t> element_named(std::string_view name) {
  if (name.size() < 3 || name[name.size() - 2] != '.') return std::nullopt;
  const std::size_t element = std::min(element_letters.find(name.back()), std::string_view("rgba").find(name.back()));
  return element == std::string_view::npos ? std::nullopt : std::optional(element);
}

/// `%tid.w` or `%tid.r`.
std::optional<Operand> find_special_element(std::string_view name) {
  const std::optional<std::size_t> element = element_named(name);
  if (!element) return std::nullopt;
  const std::optional<Operand> vector = find_special_vector(name.substr(0, name.size() - 2));
  return vector ? std::optional(vector->parts[*element]) : std::nullopt;
}

}  // namespace

Operand OperandReader::read() {
  if (lexer_.accept("[")) return read_address();
  Operand first = read_vector_or_leaf();
  if (!lexer_.accept("|")) return first;
  return {.kind = Kind::pair, .parts = {std::move(first), read_leaf()}};
}

Operand OperandReader::read_vector_or_leaf() {
  return lexer_.accept("{") ? read_sequence(Kind::vector, "}") : read_leaf();
}

Operand OperandReader::read_texel() {
  lexer_.expect("[");
  Operand texel{.kind = Kind::address, .type = Type::u64};
  do texel.parts.push_back(read_vector_or_leaf());
  while (lexer_.accept(","));
  lexer_.expect("]");
  return texel;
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
  if (lexer_.at(Token::Kind::word) && !starts_warp_size_expression(lexer_)) {
    Operand named = read_name();
    if (named.kind <= Kind::special && lexer_.at("+")) named.value = read_offset(lexer_);
    return named;
  }
  if (lexer_.at("!")) {
    Lexer ahead = lexer_;
    const Token mark = ahead.take();
    if (ahead.at(Token::Kind::word) && !ahead.at("WARP_SZ")) {
      lexer_ = ahead;
      Operand predicate = read_name();
      if (predicate.kind != Kind::reg || predicate.type != Type::pred)
        lexer_.fail(mark, "`!` needs a predicate register");
      predicate.negated = true;
      return predicate;
    }
  }
  const Constant constant = read_constant(lexer_);
  return {.kind = Kind::immediate, .type = constant.type, .value = constant.bits};
}

Operand OperandReader::read_video_operand() {
  if (!lexer_.at(Token::Kind::word) && !lexer_.at("-")) return read_leaf();
  Lexer ahead = lexer_;
  const bool negated = ahead.accept("-");
  const std::string_view text = ahead.take().text;
  const std::size_t dot = std::min(text.rfind('.'), text.size());
  const std::optional<Selector> selector = selector_named(text.substr(dot));
  std::optional<Operand> operand = find_register_or_variable(selector ? text.substr(0, dot) : text);
  if (!operand || operand->kind != Kind::reg || (!selector && !negated)) return read_leaf();
  lexer_ = ahead;
  operand->negated = negated;
  if (selector) operand->parts = {{.type = Type::b64, .value = std::bit_cast<std::uint64_t>(*selector)}};
  return *operand;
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
  address.value = base.kind == Kind::variable ? std::exchange(base.value, 0) : read_offset(lexer_);
  lexer_.expect("]");
  lexer_.accept(".unified");  // All addresses are.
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
    if (!found) found = find_special_element(name.text);
    if (!found) found = find_reserved_shared(name.text);
    if (!found && is_zero_register(name.text)) found = Operand{.type = Type::s64};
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

/// `name`, `name[3]` or `name[%r+3]`, each perhaps with an offset in bytes.
Operand OperandReader::read_variable(std::uint32_t index) {
  Operand operand{.kind = Kind::variable, .type = Type::u64, .index = index};
  if (lexer_.accept("[")) {
    const Token start = lexer_.peek();
    if (lexer_.at(Token::Kind::word) && !lexer_.at("WARP_SZ")) {
      const std::optional<Operand> subscript = find_register_or_variable(lexer_.take().text);
      if (!subscript || subscript->kind != Kind::reg || is_float(subscript->type) || bits_of(subscript->type) < 32)
        lexer_.fail(start, "an index must be a constant, or an integer register of 32 or 64 bits");
      operand.parts = {*subscript};
    }
    const std::uint64_t elements = operand.parts.empty() ? read_integer(lexer_) : read_offset(lexer_);
    operand.value = elements * bytes_of(context_.module.variables[index].type);
    lexer_.expect("]");
  }
  operand.value += read_offset(lexer_);
  return operand;
}

std::optional<Operand> OperandReader::find_reserved_shared(std::string_view name) {
  const std::optional<std::uint32_t> offset = reserved_shared_offset(name);
  if (!offset) return std::nullopt;
  std::vector<Variable>& variables = context_.module.variables;
  if (!context_.reserved_shared) {
    context_.reserved_shared = variables.size();
    variables.push_back({.name = std::string(reserved_shared_name),
                         .space = Space::shared,
                         .size = reserved_shared_bytes,
                         .alignment = 16,
                         .is_array = true});
  }
  return Operand{.kind = Kind::variable, .type = Type::u64, .index = *context_.reserved_shared, .value = *offset};
}

/// `v.x` of a vector register.
std::optional<Operand> OperandReader::find_element(std::string_view name) {
  const std::optional<std::size_t> element = element_named(name);
  if (!element) return std::nullopt;
  name.remove_suffix(2);
  Symbol* symbol = context_.scopes.find(name);
  if (symbol == nullptr || symbol->vector_length == 1 || *element >= symbol->vector_length) return std::nullopt;
  return use_register(*symbol, name, *element);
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
