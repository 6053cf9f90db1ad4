#include "frontend/lang/shader/hlsl/matrix_types.h"

namespace warpsim::shader {

std::string_view element_of_matrix(std::string_view name) {
  if (name.size() <= 3) return {};
  const std::string_view element = name.substr(0, name.size() - 3), shape = name.substr(element.size());
  const auto is_size = [](char digit) { return digit >= '1' && digit <= '4'; };
  const bool is_element = is_among(element, {"float", "half", "double", "int", "uint", "bool", "min16float",
                                             "min10float", "min16int", "min12int", "min16uint"});
  return is_element && is_size(shape[0]) && shape[1] == 'x' && is_size(shape[2]) ? element : "";
}

void MatrixTypes::note(const Tokens& tokens, std::size_t at) {
  const std::optional<std::size_t> last = end_of(tokens, at);
  if (last && tokens[at - 1] == "typedef") aliases_.insert(tokens[*last + 1]);
}

std::optional<std::size_t> MatrixTypes::end_of(const Tokens& tokens, std::size_t at) const {
  if (tokens[at] == "matrix") return tokens[at + 1] == "<" && tokens[at + 7] == ">" ? at + 7 : at;
  return !element_of_matrix(tokens[at]).empty() || aliases_.contains(tokens[at]) ? std::optional(at) : std::nullopt;
}

std::optional<std::size_t> MatrixTypes::end_of_cast(const Tokens& tokens, std::size_t at) const {
  const std::size_t opening = at - (tokens[at - 1] == "const" ? 2 : 1);
  const std::optional<std::size_t> last = end_of(tokens, at);
  return last && tokens[opening] == "(" && tokens[*last + 1] == ")" ? std::optional(*last + 1) : std::nullopt;
}

}  // namespace warpsim::shader
