#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "isa/error.h"

namespace warpsim::shader {

bool is_among(std::string_view token, std::initializer_list<std::string_view> names);

/// Source without comments, with each token replaced by what `respell` makes of it. The spacing stays.
std::string with_tokens_respelt(std::string_view text, std::string (*respell)(std::string_view token));

/// The preprocessor's output. Its remaining directives have no tokens.
class Tokens {
 public:
  /// The text starts in `file`, and must outlive this.
  Tokens(std::string_view text, std::string_view file);

  std::string_view text() const { return text_; }
  std::size_t size() const { return tokens_.size(); }
  /// Empty outside the text, so a neighbour can be asked for without a check.
  std::string_view operator[](std::size_t at) const { return at < size() ? tokens_[at].text : ""; }
  std::size_t offset(std::size_t at) const { return tokens_[at].text.data() - text_.data(); }
  /// As the `#line` directives give it.
  isa::Position position(std::size_t at) const { return {std::string(tokens_[at].file), tokens_[at].line}; }
  bool is_name(std::size_t at) const;
  bool is_number(std::size_t at) const;
  /// Inside brackets of any kind.
  bool is_nested(std::size_t at) const { return tokens_[at].is_nested; }
  /// Whether the name at `at` follows a type, and so is being declared.
  bool is_declared(std::size_t at) const;

  /// The other bracket of a pair.
  std::optional<std::size_t> partner(std::size_t at) const { return at < size() ? tokens_[at].partner : std::nullopt; }
  /// The last token of the argument, or right side of an assignment, that starts at `first`, if there is one.
  std::optional<std::size_t> end_of_operand(std::size_t first) const;
  /// The last token of what a cast before `first` applies to, such as `-(int)a[1].x`.
  std::optional<std::size_t> end_of_unary(std::size_t first) const;
  /// The first token of the run of names, brackets and `operators`, such as `a[1] * f(b).x`, that ends at `last`.
  std::size_t start_of_term(std::size_t last, std::string_view operators) const;

 private:
  struct Token {
    std::string_view text, file;
    std::uint32_t line = 0;
    bool is_nested = false;
    std::optional<std::size_t> partner;
  };

  void pair_brackets();

  std::string_view text_;
  std::vector<Token> tokens_;
};

}  // namespace warpsim::shader
