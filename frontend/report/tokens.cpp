#include "frontend/report/tokens.h"

#include <algorithm>
#include <cctype>
#include <string>

namespace warpsim::report {
namespace {

bool is_word_character(unsigned char c) { return std::isalnum(c) != 0 || c == '_'; }

/// The length up to and including the first `end` after the start.
std::size_t through(std::string_view text, std::string_view end, std::size_t start) {
  const std::size_t at = text.find(end, start);
  return at == std::string_view::npos ? text.size() : at + end.size();
}

/// The length of a literal or line that stops at an unescaped `end`, or at the end of the line.
std::size_t through_unescaped(std::string_view text, char end) {
  std::size_t at = 1;
  for (; at < text.size() && text[at] != end && text[at] != '\n'; ++at) {
    if (text[at] == '\\') at += text.substr(at + 1).starts_with("\r\n") ? 2 : 1;
  }
  return std::min(at + 1, text.size());
}

std::size_t token_length(std::string_view text) {
  if (text.starts_with("/*")) return through(text, "*/", 2);
  if (text.starts_with("//") || text.starts_with('#')) return through_unescaped(text, '\n');
  if (text.starts_with("R\"")) {
    const std::string delimiter(text.substr(2, text.find('(') - 2));
    return through(text, ")" + delimiter + "\"", 2);
  }
  if (text.starts_with('"') || text.starts_with('\'')) return through_unescaped(text, text.front());
  const bool is_number = std::isdigit(static_cast<unsigned char>(text.front())) != 0;
  const auto continues = [&](char c) { return is_word_character(c) || (is_number && c == '\''); };
  return std::max<std::size_t>(std::ranges::find_if_not(text, continues) - text.begin(), 1);
}

bool is_blank(std::string_view token) {
  return std::isspace(static_cast<unsigned char>(token.front())) != 0 || token.starts_with("/*") ||
         token.starts_with("//") || token.starts_with('#');
}

}  // namespace

Tokens tokens_of(std::string_view source) {
  Tokens tokens;
  while (!source.empty()) {
    const std::string_view token = source.substr(0, token_length(source));
    source.remove_prefix(token.size());
    if (!is_blank(token)) tokens.push_back(token);
  }
  return tokens;
}

bool is_identifier(std::string_view token) {
  return !token.empty() && std::ranges::all_of(token, is_word_character) &&
         std::isdigit(static_cast<unsigned char>(token.front())) == 0;
}

}  // namespace warpsim::report
