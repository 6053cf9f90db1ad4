#include "isa/ptx/lexer.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

namespace warpsim::isa {
namespace {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
constexpr bool is_name_part(char c) { return is_letter(c) || is_digit(c) || c == '_' || c == '$'; }
constexpr bool is_blank(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

}  // namespace

Lexer::Lexer(const Module& module)
    : module_(&module), cursor_(module.text.c_str()), end_(cursor_ + module.text.size()), line_start_(cursor_) {
  scan();
}

Token Lexer::take() {
  previous_ = next_;
  scan();
  return previous_;
}

void Lexer::expect(std::string_view text) {
  if (accept(text)) return;
  if (text == ";" && next_.line > previous_.line) {
    Token gap = previous_;
    gap.column += gap.text.size();
    fail(gap, "expected `;` at the end of the statement");
  }
  fail_expected(fmt::format("`{}`", text));
}

Token Lexer::expect(Token::Kind kind, std::string_view what) {
  if (!at(kind)) fail_expected(what);
  return take();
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

void Lexer::skip_block() {
  if (!at("{")) fail_expected("`{`");
  for (std::size_t depth = 1; depth != 0;) {
    if (cursor_ == end_) fail(next_, "this `{` is never closed");
    if (*cursor_ == '"') {
      pass_string();
    } else if (*cursor_ != '/' || !pass_comment()) {
      if (*cursor_ == '{') ++depth;
      if (*cursor_ == '}') --depth;
      pass_character();
    }
  }
  previous_ = here();
  scan();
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
  do {
    while (is_blank(*cursor_)) pass_character();
  } while (*cursor_ == '/' && pass_comment());
  next_ = here();
  if (cursor_ == end_) return;
  const char* const start = cursor_;
  if (is_digit(*start) || (*start == '.' && is_digit(start[1]))) {
    next_.kind = Token::Kind::number;
    pass_number();
  } else if (is_name_part(*start) || (*start == '%' && is_name_part(start[1]))) {
    next_.kind = Token::Kind::word;
    pass_word();
  } else if (*start == '.' && is_name_part(start[1])) {
    next_.kind = Token::Kind::directive;
    for (++cursor_; is_name_part(*cursor_);) ++cursor_;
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
  if (cursor_[1] == '/') {
    cursor_ = std::find(cursor_, end_, '\n');
    return true;
  }
  if (cursor_[1] != '*') return false;
  const Token start = here();
  for (cursor_ += 2; cursor_[0] != '*' || cursor_[1] != '/'; pass_character()) {
    if (cursor_ == end_) fail(start, "this comment is never closed");
  }
  cursor_ += 2;
  return true;
}

void Lexer::pass_word() {
  bool dotted = false;
  for (++cursor_;; ++cursor_) {
    if (is_name_part(*cursor_)) continue;
    if (*cursor_ == '.' && is_name_part(cursor_[1])) {
      dotted = true;
    } else if (dotted && *cursor_ == ':' && cursor_[1] == ':') {
      ++cursor_;
    } else {
      return;
    }
  }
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
         "PTX is ASCII text outside its comments and strings");
  }
  constexpr std::array<std::string_view, 8> pairs{"<<", ">>", "<=", ">=", "==", "!=", "&&", "||"};
  const bool may_pair = cursor_[1] == first || cursor_[1] == '=';
  cursor_ += may_pair && std::ranges::find(pairs, std::string_view(cursor_, 2)) != pairs.end() ? 2 : 1;
}

}  // namespace warpsim::isa
