#include "isa/symbols/names.h"

#include <cxxabi.h>
#include <charconv>
#include <cstdlib>
#include <memory>

namespace warpsim::isa {
namespace {

/// Where `wanted` last stands outside all brackets.
std::size_t last_outside_brackets(std::string_view text, char wanted) {
  int depth = 0;
  for (std::size_t at = text.size(); at-- > 0;) {
    if (std::string_view(")>}]").find(text[at]) != std::string_view::npos) ++depth;
    if (std::string_view("(<{[").find(text[at]) != std::string_view::npos) --depth;
    if (depth == 0 && text[at] == wanted) return at;
  }
  return std::string_view::npos;
}

/// Template arguments that are nested deeper than `levels` become `...`.
std::string with_template_levels(std::string_view name, int levels) {
  std::string shown;
  int depth = 0;
  for (std::size_t at = 0; at < name.size(); ++at) {
    const std::string_view before = name.substr(0, at);
    const bool is_operator = before.ends_with("operator") || before.ends_with("operator<") ||
                             before.ends_with("operator>") || before.ends_with('-');
    if (name[at] == '>' && !is_operator && depth > 0) --depth;
    if (depth <= levels) shown += name[at];
    if (name[at] == '<' && !is_operator && depth++ == levels) shown.append(3, '.');
  }
  return shown;
}

}  // namespace

std::string demangle(std::string_view symbol) {
  // With relocatable code, nvcc puts a length and the file's identity in front of a static symbol.
  if (constexpr std::string_view lead = "__nv_static_"; symbol.starts_with(lead)) {
    std::size_t length = 0;
    const std::size_t digits =
        std::from_chars(symbol.data() + lead.size(), symbol.data() + symbol.size(), length).ptr - symbol.data();
    if (length != 0 && length < symbol.size() && digits + length + 2 < symbol.size())
      return demangle(symbol.substr(digits + length + 2));
  }
  std::string name(symbol);
  // Without the prefix, a variable `i` would be read as the type `int`.
  if (!symbol.starts_with("_Z")) return name;
  const std::unique_ptr<char, void (*)(void*)> plain(abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr),
                                                     std::free);
  if (plain) name = plain.get();
  // No source has these tags, and Numba's are long.
  for (std::size_t tag = 0; (tag = name.find("[abi:", tag)) != std::string::npos;)
    name.erase(tag, name.find(']', tag) - tag + 1);
  // Numba spells Python's `<locals>` so.
  constexpr std::string_view locals = "_3clocals_3e::";
  for (std::size_t at = 0; (at = name.find(locals, at)) != std::string::npos;) name.erase(at, locals.size());
  // nvcc puts what is static into a namespace that it names after the file.
  for (std::size_t at = 0; (at = name.find("_INTERNAL_", at)) != std::string::npos; ++at) {
    const bool starts_word = at == 0 || std::string_view(" <(&").find(name[at - 1]) != std::string_view::npos;
    const std::size_t end = name.find_first_of(":<>(), ", at);
    if (starts_word && end != std::string::npos && name[end] == ':') name.erase(at, end + 2 - at);
  }
  return name;
}

std::string function_name(std::string_view symbol) {
  std::string name = demangle(symbol);
  if (name == symbol) return name;
  name = name.substr(0, last_outside_brackets(name, '('));
  return name.substr(last_outside_brackets(name, ' ') + 1);
}

std::string shortened(std::string_view name) {
  constexpr std::size_t longest_name = 60;
  std::string shown(name);
  for (int levels = 2; levels >= 0 && shown.size() > longest_name; --levels) shown = with_template_levels(name, levels);
  const std::size_t name_start = last_outside_brackets(shown, ':');
  if (shown.size() > longest_name && name_start != std::string::npos && name_start >= 2)
    shown.erase(0, last_outside_brackets(std::string_view(shown).substr(0, name_start - 1), ':') + 1);
  return shown;
}

std::string variable_name(std::string_view symbol) {
  const std::string name = demangle(symbol);
  return name.substr(name == symbol ? 0 : last_outside_brackets(name, ':') + 1);
}

}  // namespace warpsim::isa
