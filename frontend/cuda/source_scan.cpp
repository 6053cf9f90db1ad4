#include "frontend/cuda/source_scan.h"

#include <algorithm>
#include <cctype>
#include <utility>

#include "frontend/report/text.h"

namespace warpsim::cuda {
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

SourceKind kind_of_source(std::string_view file) {
  const std::string extension = report::extension_of(file);
  if (extension == ".cu") return SourceKind::cuda;
  if (extension == ".cpp" || extension == ".cc" || extension == ".cxx") return SourceKind::cpp;
  return extension == ".c" ? SourceKind::c : SourceKind::other;
}

bool defines_main(std::string_view source) {
  std::string_view last, before_last;
  while (!source.empty()) {
    const std::string_view token = source.substr(0, token_length(source));
    source.remove_prefix(token.size());
    if (is_blank(token)) continue;
    // Braces are not counted, since #if can leave them unbalanced. A kernel named main returns void.
    if (token == "(" && last == "main" && (before_last == "int" || before_last == "auto")) return true;
    before_last = std::exchange(last, token);
  }
  return false;
}

std::optional<std::string> allocated_variable(std::string_view line) {
  const std::size_t call = std::min(line.find("cudaMalloc"), line.find("cudaHostAlloc"));
  const std::size_t ampersand = line.find('&', call);
  if (ampersand >= line.find(',', call)) return std::nullopt;
  std::string_view name = line.substr(ampersand + 1);
  name = report::trim(name.substr(0, name.find_first_of(",)")));
  if (name.starts_with('(')) name.remove_prefix(1);
  if (name.empty()) return std::nullopt;
  return std::string(name);
}

}  // namespace warpsim::cuda
