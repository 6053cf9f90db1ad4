#include "frontend/lang/shader/hlsl/tokens.h"

#include <algorithm>
#include <cctype>
#include <charconv>

#include "frontend/support/text.h"

namespace warpsim::shader {
namespace {

bool is_digit(char letter) { return std::isdigit(static_cast<unsigned char>(letter)) != 0; }
bool is_word_letter(char letter) { return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_'; }
bool is_one_of(std::string_view token, std::string_view letters) {
  return token.size() == 1 && letters.find(token[0]) != std::string_view::npos;
}

bool starts_with_number(std::string_view text) {
  text.remove_prefix(text.starts_with('.') ? 1 : 0);
  return !text.empty() && is_digit(text[0]);
}

// With the sign of an exponent, and the `#` of `1.#INF`.
std::size_t number_length(std::string_view text) {
  const bool is_hexadecimal = text.starts_with("0x") || text.starts_with("0X");
  std::size_t end = 1;
  for (; end < text.size(); ++end) {
    const std::string_view letter = text.substr(end, 1), last = text.substr(end - 1, 1);
    const bool is_sign = is_one_of(letter, "+-") && is_one_of(last, "eE") && !is_hexadecimal;
    if (!is_word_letter(letter[0]) && letter != "." && !is_sign && (letter != "#" || last != ".")) break;
  }
  return end;
}

std::size_t token_length(std::string_view text) {
  std::size_t end = 1;
  if (text[0] == '"' || text[0] == '\'') {
    while (end < text.size() && text[end] != text[0] && text[end] != '\n') end += text[end] == '\\' ? 2 : 1;
    return end < text.size() && text[end] == text[0] ? end + 1 : 1;
  }
  if (starts_with_number(text)) return number_length(text);
  if (is_word_letter(text[0])) return std::ranges::find_if_not(text, is_word_letter) - text.begin();
  const bool is_pair =
      text.size() > 1 && is_one_of(text.substr(0, 1), "+-*/%:#") && (text[1] == '=' || text[1] == text[0]);
  return is_pair ? 2 : 1;
}

}  // namespace

bool is_among(std::string_view token, std::initializer_list<std::string_view> names) {
  return std::ranges::count(names, token) != 0;
}

std::string with_tokens_respelt(std::string_view text, std::string (*respell)(std::string_view token)) {
  std::string result;
  for (std::size_t length = 0; !text.empty(); text.remove_prefix(length)) {
    length = token_length(text);
    result += respell(text.substr(0, length));
  }
  return result;
}

Tokens::Tokens(std::string_view text, std::string_view file) : text_(text) {
  constexpr std::string_view line_directive = "#line ";
  std::uint32_t number = 1;
  for (std::string_view line : support::split(text, '\n')) {
    line = support::trim(line);
    if (line.starts_with(line_directive)) {
      std::from_chars(line.data() + line_directive.size(), line.data() + line.size(), number);
      const std::size_t opening = line.find('"');
      if (opening != std::string_view::npos) file = line.substr(opening + 1, line.size() - opening - 2);
      continue;
    }
    for (; !line.empty() && !line.starts_with('#'); line = support::trim(line.substr(tokens_.back().text.size()))) {
      tokens_.push_back({line.substr(0, token_length(line)), file, number});
    }
    ++number;
  }
  pair_brackets();
}

void Tokens::pair_brackets() {
  std::vector<std::size_t> open;
  for (std::size_t at = 0; at < size(); ++at) {
    Token& token = tokens_[at];
    token.is_nested = !open.empty();
    if (is_one_of(token.text, "([{")) open.push_back(at);
    if (is_one_of(token.text, ")]}") && !open.empty()) {
      token.partner = open.back();
      tokens_[open.back()].partner = at;
      open.pop_back();
    }
  }
}

bool Tokens::is_declared(std::size_t at) const {
  return is_name(at - 1) && !is_among((*this)[at - 1], {"return", "else", "case", "do"});
}

bool Tokens::is_name(std::size_t at) const { return at < size() && is_word_letter((*this)[at][0]) && !is_number(at); }

bool Tokens::is_number(std::size_t at) const { return starts_with_number((*this)[at]); }

std::optional<std::size_t> Tokens::end_of_operand(std::size_t first) const {
  int choices = 0;
  for (std::size_t at = first; at < size(); ++at) {
    const std::string_view token = tokens_[at].text;
    choices += (token == "?") - (token == ":");
    if (choices < 0 || is_one_of(token, ")]},;")) return at == first ? std::nullopt : std::optional(at - 1);
    if (!is_one_of(token, "([{")) continue;
    const std::optional<std::size_t> closing = partner(at);
    if (!closing) break;
    at = *closing;
  }
  return std::nullopt;
}

std::optional<std::size_t> Tokens::end_of_unary(std::size_t first) const {
  const auto is_step = [&](std::size_t at) { return (*this)[at] == "++" || (*this)[at] == "--"; };
  const auto is_cast = [&](std::size_t at) {
    return (*this)[at] == "(" && (*this)[at + 2] == ")" &&
           (is_among((*this)[at + 1], {"float", "half", "double", "int", "uint", "bool"}) || is_name(at + 3) ||
            is_number(at + 3) || is_one_of((*this)[at + 3], "(!~"));
  };
  while (is_one_of((*this)[first], "+-!~") || is_step(first) || is_cast(first)) first += is_cast(first) ? 3 : 1;
  std::optional<std::size_t> last = (*this)[first] == "(" ? partner(first) : std::nullopt;
  if (is_name(first) || is_number(first)) last = first;
  while (last) {
    const std::size_t next = *last + 1;
    if (is_one_of((*this)[next], "([")) {
      last = partner(next);
    } else if ((*this)[next] == "." || is_step(next)) {
      last = next + !is_step(next);
    } else {
      break;
    }
  }
  return last;
}

std::size_t Tokens::start_of_term(std::size_t last, std::string_view operators) const {
  std::size_t first = last + 1;
  while (true) {
    const std::size_t at = first - 1;
    const std::string_view token = (*this)[at];
    const bool is_word = is_number(at) || (is_name(at) && token != "case" && token != "return");
    // Without `*` and its kin, a cast is not part of the term.
    const bool is_cast = token == ")" && first <= last && (*this)[first] != "." && (*this)[first] != "[";
    if (is_one_of(token, ")]") && partner(at) && (!is_cast || operators != ".")) {
      first = partner(at).value_or(at);
    } else if (is_one_of(token, operators) || (is_word && !is_name(first) && !is_number(first))) {
      first = at;
    } else {
      return first;
    }
  }
}

}  // namespace warpsim::shader
