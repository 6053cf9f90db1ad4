#include "frontend/shader/hlsl/tokens.h"

#include <algorithm>
#include <cctype>

#include "frontend/report/text.h"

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

std::size_t token_length(std::string_view text) {
  std::size_t end = 1;
  if (text[0] == '"') {
    while (end < text.size() && text[end] != '"') end += text[end] == '\\' ? 2 : 1;
    return std::min(end + 1, text.size());
  }
  const bool is_number = starts_with_number(text);
  if (is_number || is_word_letter(text[0])) {
    while (end < text.size() && (is_word_letter(text[end]) || (is_number && text[end] == '.'))) ++end;
    return end;
  }
  const bool is_pair =
      text.size() > 1 && is_one_of(text.substr(0, 1), "+-*/%:#") && (text[1] == '=' || text[1] == text[0]);
  return is_pair ? 2 : 1;
}

// A backslash continues a line.
std::size_t end_of_line(std::string_view text, std::size_t from) {
  std::size_t end = text.find('\n', from);
  while (end != std::string_view::npos && report::trim_end(text.substr(from, end - from)).ends_with('\\')) {
    from = end + 1;
    end = text.find('\n', from);
  }
  return std::min(end, text.size());
}

}  // namespace

bool is_among(std::string_view token, std::initializer_list<std::string_view> names) {
  return std::ranges::count(names, token) != 0;
}

Tokens::Tokens(std::string_view text) {
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = end_of_line(text, start);
    const std::string_view line = report::trim(text.substr(start, end - start));
    if (!line.starts_with('#')) {
      read(text.substr(0, end), start, false);
      continue;
    }
    tokens_.push_back({directive_start, start});
    if (report::trim(line.substr(1)).starts_with("define")) read(text.substr(0, end), start, true);
    tokens_.push_back({directive_end, end});
  }
  pair_brackets();
}

void Tokens::read(std::string_view text, std::size_t from, bool is_in_macro) {
  while ((from = text.find_first_not_of(" \t\r\n\f\v\\", from)) != std::string_view::npos) {
    const std::size_t length = token_length(text.substr(from));
    tokens_.push_back({text.substr(from, length), from, is_in_macro});
    from += length;
  }
}

// The branches of an `#if` need not balance, so a pair never has a directive between.
void Tokens::pair_brackets() {
  std::vector<std::size_t> open;
  int depth = 0;
  for (std::size_t at = 0; at < size(); ++at) {
    Token& token = tokens_[at];
    token.is_nested = depth > 0;
    if (token.text.starts_with('\n')) open.clear();
    if (is_one_of(token.text, "([{")) open.push_back(at);
    if (is_one_of(token.text, ")]}") && !open.empty()) {
      token.partner = open.back();
      tokens_[open.back()].partner = at;
      open.pop_back();
    }
    if (!token.is_in_macro) depth += is_one_of(token.text, "([{") - is_one_of(token.text, ")]}");
  }
}

bool Tokens::is_name(std::size_t at) const { return at < size() && is_word_letter((*this)[at][0]) && !is_number(at); }

bool Tokens::is_number(std::size_t at) const { return starts_with_number((*this)[at]); }

std::optional<std::size_t> Tokens::end_of_operand(std::size_t first) const {
  int choices = 0;
  for (std::size_t at = first; at < size() && tokens_[at].text != directive_start; ++at) {
    const std::string_view token = tokens_[at].text;
    choices += (token == "?") - (token == ":");
    if (choices < 0 || is_one_of(token, ")]},;\n")) return at == first ? std::nullopt : std::optional(at - 1);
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
