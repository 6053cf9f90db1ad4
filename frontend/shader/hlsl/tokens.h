#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warpsim::shader {

bool is_among(std::string_view token, std::initializer_list<std::string_view> names);

/// Source without comments, before preprocessing. Of the directives, only the bodies of macros have tokens.
class Tokens {
 public:
  /// Stand where a directive starts and ends, and take no room in the text.
  static constexpr std::string_view directive_start = "\n#", directive_end = "\n";

  explicit Tokens(std::string_view text);

  std::size_t size() const { return tokens_.size(); }
  /// Empty outside the text, so a neighbour can be asked for without a check.
  std::string_view operator[](std::size_t at) const { return at < size() ? tokens_[at].text : ""; }
  std::size_t offset(std::size_t at) const { return tokens_[at].offset; }
  bool is_name(std::size_t at) const;
  bool is_number(std::size_t at) const;
  bool is_in_macro(std::size_t at) const { return tokens_[at].is_in_macro; }
  /// Inside brackets of any kind.
  bool is_nested(std::size_t at) const { return tokens_[at].is_nested; }

  /// The other bracket of a pair.
  std::optional<std::size_t> partner(std::size_t at) const { return at < size() ? tokens_[at].partner : std::nullopt; }
  /// The last token of the argument, or right side of an assignment, that starts at `first`. None if there is none, or
  /// if a directive cuts it.
  std::optional<std::size_t> end_of_operand(std::size_t first) const;
  /// The last token of what a cast before `first` applies to, such as `-(int)a[1].x`.
  std::optional<std::size_t> end_of_unary(std::size_t first) const;
  /// The first token of the run of names, brackets and `operators`, such as `a[1] * f(b).x`, that ends at `last`.
  std::size_t start_of_term(std::size_t last, std::string_view operators) const;

 private:
  struct Token {
    std::string_view text;
    std::size_t offset = 0;
    bool is_in_macro = false, is_nested = false;
    std::optional<std::size_t> partner;
  };

  void read(std::string_view text, std::size_t from, bool is_in_macro);
  void pair_brackets();

  std::vector<Token> tokens_;
};

}  // namespace warpsim::shader
