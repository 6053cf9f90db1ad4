#include "isa/ptx/lexer.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>

namespace warpsim::isa {
namespace {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

enum class Class : std::uint8_t { other, name_part, blank, punctuation };

constexpr std::array<Class, 256> classes = [] {
  std::array<Class, 256> table{};
  for (char c = 0; c < 127; ++c) {
    if (is_letter(c) || is_digit(c) || c == '_' || c == '$') table[c] = Class::name_part;
  }
  for (const unsigned char c : std::string_view(" \t\n\v\f\r")) table[c] = Class::blank;
  for (const unsigned char c : std::string_view(",;:@+-()[]{}")) table[c] = Class::punctuation;
  return table;
}();

constexpr Class class_of(char c) { return classes[static_cast<unsigned char>(c)]; }
constexpr bool is_name_part(char c) { return class_of(c) == Class::name_part; }

const char* end_of_name(const char* at) {
  while (is_name_part(*at)) ++at;
  return at;
}

/// After its first dot, a word may have `::` too.
const char* end_of_word(const char* at) {
  at = end_of_name(at);
  if (*at != '.' || !is_name_part(at[1])) return at;
  do at = end_of_name(at + (*at == '.' ? 1 : 2));
  while ((*at == '.' && is_name_part(at[1])) || (*at == ':' && at[1] == ':'));
  return at;
}

/// `#line 5 "a.ptx"` or `# 5 "a.ptx"`, as a preprocessor leaves them.
bool is_line_marker(const char* hash) {
  const char* const after = hash + 1 + std::strspn(hash + 1, " \t");
  return is_digit(*after) || std::string_view(after, end_of_name(after)) == "line";
}

}  // namespace

Lexer::Lexer(const Module& module)
    : module_(&module), cursor_(module.text.c_str()), end_(cursor_ + module.text.size()), line_start_(cursor_) {
  scan();
}

void Lexer::fail_missing(std::string_view text) const {
  if (text == ";" && next_.line > previous_.line) {
    Token gap = previous_;
    gap.column += gap.text.size();
    fail(gap, "expected `;` at the end of the statement");
  }
  fail_expected(fmt::format("`{}`", text));
}

Token Lexer::expect_name() {
  if (next_.text.find('.') != std::string_view::npos) fail_expected("a name");
  return expect(Token::Kind::word, "a name");
}

std::string Lexer::expect_string() {
  const std::string_view quoted = expect(Token::Kind::string, "a string").text;
  const char* const last = &quoted.back();
  std::string text;
  for (const char* at = quoted.data() + 1; at < last; ++at) {
    unsigned char code = 0;
    if (*at == '\\' && (at[1] == '\\' || at[1] == '"')) {
      text += *++at;
    } else if (*at == '\\' && last - at > 3 && std::from_chars(at + 1, at + 4, code, 8).ptr == at + 4) {
      text += static_cast<char>(code);
      at += 3;
    } else {
      text += *at;
    }
  }
  return text;
}

std::size_t Lexer::skip_block() {
  if (!at("{")) fail_expected("`{`");
  std::size_t semicolons = 0;
  for (std::size_t depth = 1; depth != 0;) {
    cursor_ += std::strcspn(cursor_, "{};\"/\n");
    if (cursor_ == end_) fail(next_, "this `{` is never closed");
    if (*cursor_ == '"') {
      pass_string();
    } else if (*cursor_ != '/' || !pass_comment()) {
      if (*cursor_ == '{') ++depth;
      if (*cursor_ == '}') --depth;
      if (*cursor_ == ';') ++semicolons;
      pass_character();
    }
  }
  previous_ = here();
  scan();
  return semicolons;
}

void Lexer::fail(const Token& token, const std::string& message, const std::string& help) const {
  throw InputError(message, help, module_->position(token.line, token.column));
}

void Lexer::fail_expected(std::string_view what) const {
  if (at(Token::Kind::end)) fail(previous_, fmt::format("expected {}, but the file ends", what));
  fail(next_, fmt::format("expected {}, found `{:.80}`", what, next_.text));
}

Token Lexer::here() const {
  return {Token::Kind::end, {cursor_, cursor_}, line_, static_cast<std::uint32_t>(cursor_ - line_start_ + 1)};
}

void Lexer::scan() {
  const char* start = cursor_;
  for (; class_of(*start) == Class::blank; ++start) {
    if (*start != '\n') continue;
    ++line_;
    line_start_ = start + 1;
  }
  const auto found = [&](Token::Kind kind, const char* end) {
    next_ = {kind, {start, end}, line_, static_cast<std::uint32_t>(start - line_start_ + 1)};
    cursor_ = end;
  };
  if (class_of(*start) == Class::punctuation) return found(Token::Kind::symbol, start + 1);
  if (*start == '%' ? is_name_part(start[1]) : is_name_part(*start) && !is_digit(*start)) {
    return found(Token::Kind::word, end_of_word(start + 1));
  }
  cursor_ = start;
  scan_rare();
}

/// What is no word or punctuation mark. Kept apart so that scan() needs no stack frame.
[[gnu::noinline]] void Lexer::scan_rare() {
  if (pass_comment()) {
    do {
      while (class_of(*cursor_) == Class::blank) pass_character();
    } while (pass_comment());
    return scan();
  }
  next_ = here();
  if (cursor_ == end_) return;
  const char* const start = cursor_;
  if (is_digit(*start) || (*start == '.' && is_digit(start[1]))) {
    next_.kind = Token::Kind::number;
    pass_number();
  } else if (*start == '.' && is_name_part(start[1])) {
    next_.kind = Token::Kind::directive;
    cursor_ = end_of_name(start + 1);
  } else if (*start == '"') {
    next_.kind = Token::Kind::string;
    pass_string();
  } else {
    next_.kind = Token::Kind::symbol;
    pass_symbol();
  }
  next_.text = {start, cursor_};
}

void Lexer::pass_character() {
  if (*cursor_++ != '\n') return;
  ++line_;
  line_start_ = cursor_;
}

bool Lexer::pass_comment() {
  if (*cursor_ != '/' && *cursor_ != '#') return false;
  if (*cursor_ == '#' ? is_line_marker(cursor_) : cursor_[1] == '/') {
    cursor_ = std::find(cursor_, end_, '\n');
    return true;
  }
  if (*cursor_ == '#' || cursor_[1] != '*') return false;
  const Token start = here();
  for (cursor_ += 2; cursor_[0] != '*' || cursor_[1] != '/'; pass_character()) {
    if (cursor_ == end_) fail(start, "this comment is never closed");
  }
  cursor_ += 2;
  return true;
}

void Lexer::pass_number() {
  const bool decimal = *cursor_ != '0' || !is_letter(cursor_[1]) || cursor_[1] == 'e' || cursor_[1] == 'E';
  const auto at_exponent_sign = [&] {
    return decimal && (*cursor_ == '+' || *cursor_ == '-') && (cursor_[-1] == 'e' || cursor_[-1] == 'E');
  };
  for (++cursor_; is_name_part(*cursor_) || *cursor_ == '.' || at_exponent_sign();) ++cursor_;
}

void Lexer::pass_string() {
  const Token start = here();
  for (++cursor_; *cursor_ != '"'; ++cursor_) {
    if (*cursor_ == '\\') ++cursor_;
    if (cursor_ == end_ || *cursor_ == '\n') fail(start, "this string is never closed");
  }
  ++cursor_;
}

void Lexer::pass_symbol() {
  const char first = *cursor_;
  if (first == '#') fail(next_, "preprocessor lines are not supported", "run the file through `cpp -P` first");
  if (first < '!' || first > '~') {
    fail(next_, fmt::format("unexpected byte {:#04x}", static_cast<unsigned char>(first)),
         "PTX is ASCII text outside its comments and strings; save it as UTF-8, not UTF-16");
  }
  constexpr std::array<std::string_view, 8> pairs{"<<", ">>", "<=", ">=", "==", "!=", "&&", "||"};
  const bool may_pair = cursor_[1] == first || cursor_[1] == '=';
  cursor_ += may_pair && std::ranges::find(pairs, std::string_view(cursor_, 2)) != pairs.end() ? 2 : 1;
}

}  // namespace warpsim::isa
