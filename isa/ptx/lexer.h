#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "isa/module.h"

namespace warpsim::isa {

struct Token {
  enum class Kind : std::uint8_t {
    word,       ///< A name or an opcode with its dots: `%tid.x`, `ld.shared::cta.u32`.
    directive,  ///< `.reg`
    number,
    string,  ///< With its quotes.
    symbol,
    end,
  };

  Kind kind = Kind::end;
  std::string_view text;
  std::uint32_t line = 1;
  std::uint32_t column = 1;
};

/// Reads Module::text a token at a time. A copy goes on from the same place.
class Lexer {
 public:
  explicit Lexer(const Module& module);

  const Token& peek() const { return next_; }
  bool at(std::string_view text) const { return next_.text == text; }
  bool at(Token::Kind kind) const { return next_.kind == kind; }
  /// Whether `,` or `;` stands right behind the next token.
  bool at_last_of_operand() const { return *cursor_ == ',' || *cursor_ == ';'; }
  Token take() {
    previous_ = next_;
    scan();
    return previous_;
  }
  bool accept(std::string_view text) {
    if (!at(text)) return false;
    previous_ = next_;
    scan();
    return true;
  }
  void expect(std::string_view text) {
    if (!accept(text)) fail_missing(text);
  }
  Token expect(Token::Kind kind, std::string_view what) {
    if (!at(kind)) fail_expected(what);
    return take();
  }
  /// A word that can be declared.
  Token expect_name();
  /// The contents of a string, with its escapes undone.
  std::string expect_string();
  /// Passes the `{` that comes next and all up to its `}`, without making tokens. Returns the number of `;` passed.
  std::size_t skip_block();

  [[noreturn]] void fail(const Token& token, const std::string& message, const std::string& help = {}) const;
  [[noreturn]] void fail_expected(std::string_view what) const;

 private:
  [[noreturn]] void fail_missing(std::string_view text) const;
  void scan();
  void scan_rare();
  Token here() const;
  void pass_character();
  bool pass_comment();
  void pass_number();
  void pass_string();
  void pass_symbol();

  const Module* module_;
  const char* cursor_;  // The text ends in a null character, which stops every scan.
  const char* end_;
  const char* line_start_;
  std::uint32_t line_ = 1;
  Token previous_, next_;
};

}  // namespace warpsim::isa
