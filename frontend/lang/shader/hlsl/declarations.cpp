#include "frontend/lang/shader/hlsl/declarations.h"

#include "frontend/lang/shader/hlsl/constants.h"
#include "frontend/support/text.h"

namespace warpsim::shader {
namespace {

bool is_resource_type(std::string_view word) {
  if (word.starts_with("RW")) word.remove_prefix(2);
  if (word.ends_with("Array")) word.remove_suffix(std::string_view("Array").size());
  return is_among(word, {"Buffer", "StructuredBuffer", "AppendStructuredBuffer", "ConsumeStructuredBuffer",
                         "ByteAddressBuffer", "Texture1D", "Texture2D", "Texture3D"});
}

// The names that follow the type at `at`.
std::vector<std::string_view> names_of_type(const Tokens& tokens, std::size_t at) {
  for (int depth = 0; (depth > 0 || tokens[at + 1] == "<") && at < tokens.size();) {
    ++at;
    depth += (tokens[at] == "<") - (tokens[at] == ">");
  }
  std::vector<std::string_view> names;
  for (std::optional<std::size_t> last; tokens.is_name(at + 1);) {
    names.push_back(tokens[at + 1]);
    last = tokens.end_of_operand(at + 1);
    while (last && tokens[*last + 1] == ":") last = tokens.end_of_operand(*last + 2);  // `: register(u0)`
    if (!last || tokens[*last + 1] != ",") break;
    at = *last + 1;
  }
  return names;
}

bool has_qualifier(const Tokens& tokens, std::size_t type, std::string_view qualifier) {
  while (tokens.is_name(type - 1) && tokens[type - 1] != qualifier) --type;
  return tokens[type - 1] == qualifier;
}

// The name that is declared before the `:` at `colon`.
std::string_view name_before(const Tokens& tokens, std::size_t colon) {
  while (tokens[colon - 1] == "]") colon = tokens.partner(colon - 1).value_or(0);
  return tokens[colon - 1];
}

}  // namespace

Declarations::Declarations(const Tokens& tokens) {
  struct ResourceType {
    std::string_view name;
    bool is_coherent = false;
  };
  std::map<std::string_view, ResourceType> aliases;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const std::string_view word = tokens[at];
    if (tokens[at + 1] == "(" && tokens.is_declared(at)) functions.insert(word);
    if (word == "packoffset") placed_members.emplace(name_before(tokens, at - 1));
    if (!is_resource_type(word) && !aliases.contains(word)) continue;
    ResourceType type = aliases.contains(word) ? aliases.at(word) : ResourceType{word};
    type.is_coherent |= has_qualifier(tokens, at, "globallycoherent");
    const bool is_parameter = tokens.is_nested(at) && is_among(tokens[at - 1], {"(", ","});
    for (const std::string_view name : names_of_type(tokens, at)) {
      if (has_qualifier(tokens, at, "typedef")) {
        aliases[name] = type;
      } else if (!is_parameter) {
        if (!tokens.is_nested(at)) resource_types[name] = type.name;
        if (type.name.ends_with("ByteAddressBuffer")) byte_address_buffers.emplace(name);
        if (type.is_coherent) coherent_resources.emplace(name);
      }
    }
  }
}

std::optional<WaveSizes> wave_sizes_of(const Tokens& tokens, std::string_view entry_point) {
  Constants constants(tokens);
  std::optional<WaveSizes> sizes;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    constants.note(at);
    if (tokens[at] == entry_point && tokens[at + 1] == "(" && sizes) break;
    if (tokens[at] == "{") sizes.reset();
    if (tokens[at - 1] != "[" || support::lower_case(tokens[at]) != "wavesize") continue;
    const auto size_from = [&](std::size_t first) {
      const auto number = constants.evaluate(first, tokens.end_of_operand(first).value_or(0));
      if (number && number->value >= 0 && number->value <= UINT16_MAX) return static_cast<unsigned>(number->value);
      throw isa::InputError("this `WaveSize` is not supported", "write a number", tokens.position(at));
    };
    const std::size_t next = tokens.end_of_operand(at + 2).value_or(at) + 1;
    sizes = {size_from(at + 2), size_from(tokens[next] == "," ? next + 1 : at + 2)};
  }
  return sizes;
}

bool needs_16_bit_types(std::string_view code) {
  const Tokens tokens(code, "");
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const std::string_view word = tokens[at], stem = word.substr(0, word.find("_t"));
    const bool is_shape = word.find_first_not_of("1234x", stem.size() + 2) == std::string_view::npos;
    if (stem == word || !is_shape || !is_among(stem, {"float16", "int16", "uint16"})) continue;
    // A shader for older compilers may make the name itself: `typedef min16float float16_t`.
    return tokens[at - 2] != "typedef";
  }
  return false;
}

}  // namespace warpsim::shader
