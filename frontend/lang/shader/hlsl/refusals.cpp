#include "frontend/lang/shader/hlsl/refusals.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "frontend/lang/shader/hlsl/constants.h"

namespace warpsim::shader {
namespace {

[[noreturn]] void refuse(const Tokens& tokens, std::size_t at, const std::string& what, std::string_view help) {
  throw isa::InputError(what + " is not supported", with_way_out(help), tokens.position(at));
}

// `uint` for `uint3`.
std::string_view without_shape(std::string_view type) { return type.substr(0, type.find_last_not_of("1234x") + 1); }

// glslang wraps it, where Direct3D saturates.
void check_conversion(const Tokens& tokens, const Constants& constants, std::size_t type) {
  const bool is_signed = without_shape(tokens[type]) == "int";
  if (!is_signed && without_shape(tokens[type]) != "uint") return;
  const auto check = [&](std::size_t first, std::optional<std::size_t> last) {
    if (!last) return;
    const std::optional<Constants::Number> number = constants.evaluate(first, *last);
    const double below = is_signed ? INT32_MIN - 1.0 : -1.0, above = 1.0 + (is_signed ? INT32_MAX : UINT32_MAX);
    if (!number || !number->is_real || (number->value > below && number->value < above)) return;
    refuse(tokens, first, fmt::format("a float constant outside the range of `{}`", without_shape(tokens[type])),
           "write the integer that is meant");
  };
  if (tokens[type - 1] == "(" && tokens[type + 1] == ")") check(type + 2, tokens.end_of_unary(type + 2));
  if (tokens.is_name(type + 1) && tokens[type + 2] == "=") check(type + 3, tokens.end_of_operand(type + 3));
  for (std::size_t before = type + 1; tokens[type + 1] == "(" && is_among(tokens[before], {"(", ","});) {
    const std::optional<std::size_t> last = tokens.end_of_operand(before + 1);
    if (!last) break;
    check(before + 1, last);
    before = *last + 1;
  }
}

// glslang has these for floats only, and converts a constant while it folds it.
void check_double_arguments(const Tokens& tokens, const Constants& constants, std::size_t name) {
  if (!is_among(tokens[name], {"all", "any", "clamp", "mad", "max", "min", "rcp", "saturate"})) return;
  if (tokens[name + 1] != "(" || tokens.is_declared(name)) return;
  for (std::size_t at = name + 2; at < tokens.partner(name + 1).value_or(0); ++at) {
    if (without_shape(tokens[at]) != "double" && !constants.is_double(at)) continue;
    refuse(tokens, at, fmt::format("`{}` of a `double`", tokens[name]), "glslang would make it a `float` first");
  }
}

// In the SPIR-V, nothing shows which side such an assignment or call belongs to.
void check_first_choice(const Tokens& tokens, std::size_t question) {
  std::size_t first = question + 1;
  const auto ends_choice = [&](std::size_t at) { return is_among(tokens[at], {":", ")"}); };
  while (tokens[first] == "(" && ends_choice(tokens.partner(first).value_or(first) + 1)) ++first;
  const std::optional<std::size_t> last = tokens.end_of_operand(first);
  const bool assigns_constant = last && tokens[*last - 1] == "=" && !is_among(tokens[*last - 2], {"=", "!", "<", ">"});
  if (assigns_constant || (last && tokens[*last + 1] == ",")) {
    refuse(tokens, first, "an assignment or a comma between `?` and `:`", "use `if`");
  }
}

}  // namespace

std::string with_way_out(std::string_view help) {
  return fmt::format("{}{}glslang knows only part of HLSL: use `--compiler slang`, or run a `.spv` file from DXC", help,
                     help.empty() ? "" : "\n");
}

void refuse_untraceable(const Tokens& tokens) {
  Constants constants(tokens);
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    constants.note(at);
    if (tokens[at] == "?") check_first_choice(tokens, at);
    if (!tokens.is_name(at)) continue;
    check_conversion(tokens, constants, at);
    check_double_arguments(tokens, constants, at);
  }
}

void refuse_matrix_swizzle(const Tokens& tokens) {
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const std::string_view word = tokens[at];
    const bool is_read = tokens[at - 1] == "." && (tokens[at + 1] != "=" || tokens[at + 2] == "=");
    if (!is_read || !word.starts_with('_') || word.find_first_not_of("_m01234") != std::string_view::npos) continue;
    std::set<char> rows;
    for (std::size_t index = 1; index < word.size(); ++index) {
      if (word[index] != 'm' && (word[index - 1] == '_' || word[index - 1] == 'm')) rows.insert(word[index]);
    }
    if (rows.size() > 1)
      refuse(tokens, at, fmt::format("the matrix swizzle `{}`", word), "read each component by itself");
  }
}

}  // namespace warpsim::shader
