#include "frontend/lang/shader/hlsl/constants.h"

#include <cmath>
#include <cstdlib>

namespace warpsim::shader {
namespace {

constexpr std::size_t longest_expression = 64;  // In tokens. It bounds the recursion.

bool is_real_literal(std::string_view number) {
  return number.find_first_of("xX") == std::string_view::npos && number.find_first_of(".eE") != std::string_view::npos;
}

}  // namespace

void Constants::note(std::size_t at) {
  if (!tokens_.is_name(at) || !tokens_.is_declared(at)) return;
  const std::optional<std::size_t> last = tokens_[at + 1] == "=" ? tokens_.end_of_operand(at + 2) : std::nullopt;
  const bool is_const = tokens_[at - 2] == "const" || (tokens_[at - 2] == "static" && tokens_[at - 3] == "const");
  Named named;
  if (is_const && last) {
    const std::string_view type = tokens_[at - 1];
    named = {evaluate(at + 2, *last), type.starts_with("double")};
    if (named.number) named.number->is_real = named.is_double || type == "float" || type == "half";
  }
  names_[tokens_[at]] = named;
}

bool Constants::is_double(std::size_t at) const {
  const std::string_view token = tokens_[at];
  if (tokens_.is_number(at)) return is_real_literal(token) && token.find_first_of("lL") != std::string_view::npos;
  return tokens_[at - 1] != "." && names_.contains(token) && names_.at(token).is_double;
}

std::optional<Constants::Number> Constants::single(std::size_t at) const {
  const std::string token(tokens_[at]);
  if (!tokens_.is_number(at)) return names_.contains(token) ? names_.at(token).number : std::nullopt;
  if (!is_real_literal(token)) return Number{static_cast<double>(std::strtoull(token.c_str(), nullptr, 0))};
  return Number{token.ends_with("#INF") ? HUGE_VAL : std::strtod(token.c_str(), nullptr), true};
}

// The last binary one of these operators outside brackets.
std::optional<std::size_t> Constants::last_operator(std::size_t first, std::size_t last,
                                                    std::string_view letters) const {
  for (std::size_t at = last; at > first; --at) {
    if (tokens_[at] == ")") at = std::max(tokens_.partner(at).value_or(at), first + 1);
    const bool follows_operand = tokens_.is_name(at - 1) || tokens_.is_number(at - 1) || tokens_[at - 1] == ")";
    if (follows_operand && tokens_[at].size() == 1 && letters.find(tokens_[at]) != std::string_view::npos) return at;
  }
  return std::nullopt;
}

std::optional<Constants::Number> Constants::evaluate(std::size_t first, std::size_t last) const {
  if (first > last || last - first > longest_expression) return std::nullopt;
  if (first == last) return single(first);
  if (tokens_[first] == "(" && tokens_.partner(first) == last) return evaluate(first + 1, last - 1);
  std::optional<std::size_t> middle = last_operator(first, last, "+-");
  if (!middle) middle = last_operator(first, last, "*/");
  if (!middle && !is_among(tokens_[first], {"+", "-"})) return std::nullopt;
  const std::optional<Number> a = middle ? evaluate(first, *middle - 1) : Number{},
                              b = evaluate(middle.value_or(first) + 1, last);
  if (!a || !b) return std::nullopt;
  const char sign = tokens_[middle.value_or(first)][0];
  const bool is_real = a->is_real || b->is_real;
  const double value = sign == '+'   ? a->value + b->value
                       : sign == '-' ? a->value - b->value
                       : sign == '*' ? a->value * b->value
                                     : a->value / b->value;
  return Number{is_real ? value : std::trunc(value), is_real};
}

}  // namespace warpsim::shader
