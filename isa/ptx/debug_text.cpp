#include "isa/ptx/debug_text.h"

#include <fmt/core.h>

namespace warpsim::isa {

std::string string_literal(std::string_view text) {
  std::string out = "\"";
  for (const unsigned char c : text) {
    out += c < ' ' || c == '"' || c == '\\' ? fmt::format("\\{:03o}", c) : std::string(1, static_cast<char>(c));
  }
  return out + '"';
}

const std::string& InlinedNames::label_of(const std::string& name) {
  const auto [known, is_new] = labels_.try_emplace(name, fmt::format("$L__inlined{}", labels_.size()));
  if (is_new) {
    strings_ += known->second + ":\n.b8 ";
    for (const unsigned char c : name) strings_ += fmt::format("{},", unsigned{c});
    strings_ += "0\n";
  }
  return known->second;
}

std::string InlinedNames::section() const {
  return strings_.empty() ? "" : ".section .debug_str\n{\n" + strings_ + "}\n";
}

}  // namespace warpsim::isa
