#include "frontend/debugger/model/expression.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "frontend/debugger/model/target.h"
#include "frontend/support/text.h"

namespace warpsim::debugger {
namespace {

using ExpressionKind = Expression::Kind;

/// Longer ones come first, so that `<<` is not read as `<`.
constexpr std::array<std::pair<std::string_view, int>, 18> binary_operators{{
    {"||", 1},
    {"&&", 2},
    {"==", 6},
    {"!=", 6},
    {"<=", 7},
    {">=", 7},
    {"<<", 8},
    {">>", 8},
    {"|", 3},
    {"^", 4},
    {"&", 5},
    {"<", 7},
    {">", 7},
    {"+", 9},
    {"-", 9},
    {"*", 10},
    {"/", 10},
    {"%", 10},
}};

bool is_in_word(unsigned char letter) {
  return std::isalnum(letter) != 0 || letter == '_' || letter == '$' || letter > 127;
}

class ExpressionParser {
 public:
  explicit ExpressionParser(std::string_view text) : rest_(support::trim(text)) {}

  Expression whole() {
    Expression expression = choice();
    if (!rest_.empty()) fail("an operator");
    return expression;
  }

 private:
  [[noreturn]] void fail(std::string_view wanted) const {
    throw CommandError(
        fmt::format("expected {} {}", wanted, rest_.empty() ? "at the end" : fmt::format("before `{}`", rest_)));
  }
  std::string take(std::size_t length) {
    const std::string_view taken = rest_.substr(0, length);
    rest_ = support::trim(rest_.substr(length));
    return std::string(taken);
  }
  bool accept(std::string_view token) { return rest_.starts_with(token) && !take(token.size()).empty(); }
  void expect(std::string_view token) {
    if (!accept(token)) fail(fmt::format("`{}`", token));
  }

  Expression choice() {
    Expression condition = binary(1);
    if (!accept("?")) return condition;
    Expression first = choice();
    expect(":");
    return {ExpressionKind::choice, "", {std::move(condition), std::move(first), choice()}};
  }

  Expression binary(int least_precedence) {
    Expression left = unary();
    while (true) {
      const auto* const next =
          std::ranges::find_if(binary_operators, [&](const auto& entry) { return rest_.starts_with(entry.first); });
      if (next == binary_operators.end() || next->second < least_precedence) return left;
      left = {ExpressionKind::binary, take(next->first.size()), {std::move(left), binary(next->second + 1)}};
    }
  }

  Expression unary() {
    if (rest_.find_first_of("-+!~*&") == 0) return {ExpressionKind::unary, take(1), {unary()}};
    Expression value = primary();
    while (true) {
      if (accept("->")) {
        value = {ExpressionKind::member, word(), {{ExpressionKind::unary, "*", {std::move(value)}}}};
      } else if (accept(".")) {
        value = {ExpressionKind::member, word(), {std::move(value)}};
      } else if (accept("[")) {
        value = {ExpressionKind::index, "", {std::move(value), choice()}};
        if (accept(":")) {
          value.kind = ExpressionKind::slice;
          value.operands.push_back(choice());
        }
        expect("]");
      } else {
        return value;
      }
    }
  }

  Expression primary() {
    if (accept("(")) {
      Expression inner = choice();
      expect(")");
      return inner;
    }
    if (rest_.find_first_of("0123456789.") != 0) return {ExpressionKind::name, word()};
    const std::string copy(rest_);
    char* end = nullptr;
    std::strtod(copy.c_str(), &end);
    const std::size_t length = std::min(copy.find_first_not_of("fFuUlL", end - copy.c_str()), copy.size());
    if (length == 0) fail("a number");
    return {ExpressionKind::number, take(length)};
  }

  std::string word() {
    const std::size_t sigil = rest_.starts_with('%') ? 1 : 0;
    const std::size_t length = std::find_if_not(rest_.begin() + sigil, rest_.end(), is_in_word) - rest_.begin();
    if (length == sigil) fail("a name");
    return take(length);
  }

  std::string_view rest_;
};

}  // namespace

Expression Expression::parse(std::string_view text) {
  if (text.size() > longest) throw CommandError(fmt::format("an expression has at most {} characters", longest));
  return ExpressionParser(text).whole();
}

std::vector<std::string> Expression::names() const {
  if (kind == Kind::name) return {text};
  std::vector<std::string> found;
  for (const Expression& operand : operands) std::ranges::move(operand.names(), std::back_inserter(found));
  return found;
}

}  // namespace warpsim::debugger
