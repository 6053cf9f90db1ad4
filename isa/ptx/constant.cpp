#include "isa/ptx/constant.h"

#include <fmt/format.h>

#include <bit>
#include <charconv>
#include <limits>
#include <map>

#include "isa/ptx/limits.h"

namespace warpsim::isa {
namespace {

constexpr std::uint64_t folded_warp_size = 32;

Constant from_double(double value) { return {Type::f64, std::bit_cast<std::uint64_t>(value)}; }
Constant from_truth(bool value) { return {Type::s64, value ? 1U : 0U}; }

double to_double(Constant constant) {
  if (constant.type == Type::f64) return std::bit_cast<double>(constant.bits);
  if (constant.type == Type::f32) return std::bit_cast<float>(static_cast<std::uint32_t>(constant.bits));
  if (constant.type == Type::u64) return static_cast<double>(constant.bits);
  return static_cast<double>(static_cast<std::int64_t>(constant.bits));
}

template <class Number, class... Base>
std::optional<Number> whole_text_as(std::string_view text, Base... base) {
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base...);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

std::optional<Constant> literal(std::string_view text) {
  if (text.size() == 1 || text[0] != '0') {  // Most are plain decimals.
    if (const auto value = whole_text_as<std::int64_t>(text))
      return Constant{Type::s64, static_cast<std::uint64_t>(*value)};
  }
  const char prefix = text.size() > 2 && text[0] == '0' ? static_cast<char>(text[1] | ('a' - 'A')) : '\0';
  if (prefix == 'f' || prefix == 'd') {
    const Type type = prefix == 'f' ? Type::f32 : Type::f64;
    const auto bits = whole_text_as<std::uint64_t>(text.substr(2), 16);
    if (!bits || text.size() != 2 + bits_of(type) / 4) return std::nullopt;
    return Constant{type, *bits};
  }
  if (prefix != 'x' && text.find_first_of(".eE") != std::string_view::npos) {
    const auto value = whole_text_as<double>(text);
    return value ? std::optional(from_double(*value)) : std::nullopt;
  }
  const bool marked_unsigned = text.ends_with('U');
  if (marked_unsigned) text.remove_suffix(1);
  int base = text.starts_with('0') ? 8 : 10;
  if (prefix == 'x' || prefix == 'b') {
    base = prefix == 'x' ? 16 : 2;
    text.remove_prefix(2);
  }
  const auto bits = whole_text_as<std::uint64_t>(text, base);
  if (!bits) return std::nullopt;
  return Constant{marked_unsigned || static_cast<std::int64_t>(*bits) < 0 ? Type::u64 : Type::s64, *bits};
}

Constant read_literal(Lexer& lexer, std::string_view what) {
  const Token token = lexer.expect(Token::Kind::number, what);
  const auto value = literal(token.text);
  if (!value) lexer.fail(token, fmt::format("`{:.80}` is not a number that fits 64 bits", token.text));
  return *value;
}

/// 0 for what is no binary operator.
int precedence(const Token& token) {
  static const auto& levels = *new std::map<std::string_view, int>{
      {"||", 1}, {"&&", 2}, {"|", 3},  {"^", 4},  {"&", 5}, {"==", 6}, {"!=", 6}, {"<", 7},  {">", 7},
      {"<=", 7}, {">=", 7}, {"<<", 8}, {">>", 8}, {"+", 9}, {"-", 9},  {"*", 10}, {"/", 10}, {"%", 10},
  };
  if (token.kind != Token::Kind::symbol || token.text == "," || token.text == ";") return 0;
  const auto found = levels.find(token.text);
  return found == levels.end() ? 0 : found->second;
}

template <class Number>
std::optional<Constant> compare(std::string_view op, Number a, Number b) {
  if (op == "==") return from_truth(a == b);
  if (op == "!=") return from_truth(a != b);
  if (op == "<") return from_truth(a < b);
  if (op == ">") return from_truth(a > b);
  if (op == "<=") return from_truth(a <= b);
  if (op == ">=") return from_truth(a >= b);
  return std::nullopt;
}

std::optional<Constant> apply_to_floats(std::string_view op, double a, double b) {
  if (op == "+") return from_double(a + b);
  if (op == "-") return from_double(a - b);
  if (op == "*") return from_double(a * b);
  if (op == "/") return from_double(a / b);
  return compare(op, a, b);
}

std::optional<Constant> apply(std::string_view op, Constant left, Constant right) {
  if (is_float(left.type) || is_float(right.type)) return apply_to_floats(op, to_double(left), to_double(right));
  const Type type = left.type == Type::u64 ? Type::u64 : right.type;
  const std::uint64_t a = left.bits, b = right.bits;
  const auto signed_a = static_cast<std::int64_t>(a), signed_b = static_cast<std::int64_t>(b);
  if (op == "+") return Constant{type, a + b};
  if (op == "-") return Constant{type, a - b};
  if (op == "*") return Constant{type, a * b};
  if (op == "&") return Constant{type, a & b};
  if (op == "|") return Constant{type, a | b};
  if (op == "^") return Constant{type, a ^ b};
  if (op == "&&") return from_truth(a != 0 && b != 0);
  if (op == "||") return from_truth(a != 0 || b != 0);
  if (op == "<<") return Constant{left.type, a << (b % 64)};
  if (op == ">>") return Constant{left.type, left.type == Type::u64 ? a >> (b % 64) : signed_a >> (b % 64)};
  if (op != "/" && op != "%") return type == Type::u64 ? compare(op, a, b) : compare(op, signed_a, signed_b);
  if (b == 0) return std::nullopt;
  if (op == "%") return Constant{Type::u64, a % b};
  if (type == Type::u64) return Constant{type, a / b};
  return Constant{type, signed_b == -1 ? -a : static_cast<std::uint64_t>(signed_a / signed_b)};
}

class Evaluator {
 public:
  explicit Evaluator(Lexer& lexer) : lexer_(lexer) {}

  Constant conditional(std::size_t depth) {
    const Constant condition = binary(1, depth);
    if (!lexer_.accept("?")) return condition;
    const Constant if_true = conditional(depth + 1);
    lexer_.expect(":");
    const Constant if_false = conditional(depth + 1);
    return condition.bits != 0 ? if_true : if_false;
  }

 private:
  Constant binary(int lowest, std::size_t depth) {
    Constant left = unary(depth);
    while (precedence(lexer_.peek()) >= lowest) {
      const Token op = lexer_.take();
      const auto result = apply(op.text, left, binary(precedence(op) + 1, depth));
      if (!result) lexer_.fail(op, fmt::format("`{}` is not defined for these values", op.text));
      left = *result;
    }
    return left;
  }

  Constant unary(std::size_t depth) {
    const Token token = lexer_.peek();
    if (depth > limits::nesting) lexer_.fail(token, fmt::format("expressions nest at most {} deep", limits::nesting));
    if (lexer_.accept("(")) return parenthesised(depth + 1);
    if (lexer_.accept("WARP_SZ")) return {Type::s64, folded_warp_size};
    if (lexer_.accept("+")) return unary(depth + 1);
    if (!lexer_.accept("-") && !lexer_.accept("!") && !lexer_.accept("~")) return read_literal(lexer_, "a value");
    const Constant value = unary(depth + 1);
    if (is_float(value.type)) {
      if (token.text != "-") lexer_.fail(token, fmt::format("`{}` needs an integer", token.text));
      return {value.type, value.bits ^ (std::uint64_t{1} << (bits_of(value.type) - 1))};
    }
    if (token.text == "!") return from_truth(value.bits == 0);
    return token.text == "~" ? Constant{Type::u64, ~value.bits} : Constant{value.type, -value.bits};
  }

  Constant parenthesised(std::size_t depth) {
    if (lexer_.at(".s64") || lexer_.at(".u64")) {
      const Token cast = lexer_.take();
      lexer_.expect(")");
      const Constant value = unary(depth);
      if (is_float(value.type)) lexer_.fail(cast, "only an integer can be cast");
      return {cast.text == ".s64" ? Type::s64 : Type::u64, value.bits};
    }
    const Constant value = conditional(depth);
    lexer_.expect(")");
    return value;
  }

  Lexer& lexer_;
};

}  // namespace

bool at_operator(const Lexer& lexer) { return precedence(lexer.peek()) != 0 && !lexer.at("|"); }

std::optional<Position> find_folded_warp_size(const Module& module) {
  if (module.text.find("WARP_SZ") == std::string::npos) return std::nullopt;
  bool in_initialiser = false;
  std::string_view previous;
  for (Lexer lexer(module); !lexer.at(Token::Kind::end);) {
    const Token token = lexer.take();
    in_initialiser = token.text == "=" || (in_initialiser && token.text != ";");
    const bool starts_operand = previous == "," || previous == "(" || previous == "{";
    const bool ends_operand = lexer.at(",") || lexer.at(";") || lexer.at("}") || (lexer.at(")") && previous != "(");
    if (token.text == "WARP_SZ" && (in_initialiser || !starts_operand || !ends_operand))
      return module.position(token.line, token.column);
    previous = token.text;
  }
  return std::nullopt;
}

Constant read_constant(Lexer& lexer) {
  if (lexer.at(Token::Kind::number) && lexer.at_last_of_operand()) return read_literal(lexer, "a value");
  return Evaluator(lexer).conditional(0);
}

std::uint64_t read_integer(Lexer& lexer) {
  const Token start = lexer.peek();
  const Constant value = read_constant(lexer);
  if (is_float(value.type)) lexer.fail(start, "expected an integer");
  return value.bits;
}

std::uint32_t read_count(Lexer& lexer, std::string_view what) {
  const Token start = lexer.peek();
  const Constant value = read_literal(lexer, what);
  if (is_float(value.type) || value.bits > std::numeric_limits<std::uint32_t>::max()) {
    lexer.fail(start, fmt::format("{} must be an integer that fits 32 bits", what));
  }
  return static_cast<std::uint32_t>(value.bits);
}

std::uint64_t read_offset(Lexer& lexer) { return lexer.at("+") || lexer.at("-") ? read_integer(lexer) : 0; }

std::optional<std::uint64_t> bits_as(Constant constant, Type type) {
  if (type == Type::f32 || (type == Type::b32 && is_float(constant.type))) {
    if (constant.type == Type::f32) return constant.bits;
    return std::bit_cast<std::uint32_t>(static_cast<float>(to_double(constant)));
  }
  if (type == Type::f64 || (type == Type::b64 && is_float(constant.type))) {
    return constant.type == Type::f64 ? constant.bits : from_double(to_double(constant)).bits;
  }
  if (type == Type::tf32 && constant.type == Type::f32) return constant.bits;
  if (is_float(constant.type)) return std::nullopt;
  if (type == Type::pred) return constant.bits != 0 ? 1 : 0;
  return constant.bits & (~std::uint64_t{0} >> (64 - bits_of(type)));
}

}  // namespace warpsim::isa
