#pragma once

#include <set>

#include "frontend/lang/shader/hlsl/tokens.h"

namespace warpsim::shader {

/// `float` for `float4x4`. Empty if the name is not of that form.
std::string_view element_of_matrix(std::string_view name);

/// Knows which names in HLSL source stand for a matrix type.
class MatrixTypes {
 public:
  /// Learns from a token. All must have been noted before the first question.
  void note(const Tokens& tokens, std::size_t at);

  /// The last token of a matrix type that starts at `at`.
  std::optional<std::size_t> end_of(const Tokens& tokens, std::size_t at) const;
  /// The closing bracket, if a matrix type starts at `at` and is that of a cast.
  std::optional<std::size_t> end_of_cast(const Tokens& tokens, std::size_t at) const;

 private:
  std::set<std::string_view> aliases_;
};

}  // namespace warpsim::shader
