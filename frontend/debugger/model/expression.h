#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warpsim::debugger {

/// An expression of C, without calls, casts and assignments.
struct Expression {
  enum class Kind : std::uint8_t { name, number, member, index, slice, unary, binary, choice };

  static constexpr std::size_t longest = 1000;  ///< In characters.

  /// Throws CommandError.
  static Expression parse(std::string_view text);
  /// The variables and registers that it mentions.
  std::vector<std::string> names() const;

  Kind kind = Kind::name;
  std::string text{};  ///< The name, the number, the member or the operator.
  std::vector<Expression> operands{};
};

}  // namespace warpsim::debugger
