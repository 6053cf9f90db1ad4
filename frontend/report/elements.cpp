// PTX declares every array as bytes, and the width of an access says little: a `half` array is often read in words. An
// index is therefore given only in the elements that the source declares, or that the array's alignment confirms.
#include "frontend/report/elements.h"

#include <algorithm>
#include <array>
#include <span>

#include "frontend/report/tokens.h"
#include "frontend/support/text.h"
#include "isa/symbols/names.h"

namespace warpsim::report {
namespace {

using Words = std::span<const std::string_view>;

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

bool is_qualifier(std::string_view word) {
  return is_one_of(word, {"const", "volatile", "__restrict__", "__restrict", "&"});
}

std::optional<unsigned> bytes_of_word(std::string_view word) {
  static constexpr std::array<std::pair<std::string_view, unsigned>, 24> scalars{{
      {"bool", 1},     {"char", 1},    {"int8_t", 1},  {"byte", 1},     {"nv_fp8_e4m3", 1}, {"nv_fp8_e5m2", 1},
      {"short", 2},    {"int16_t", 2}, {"half", 2},    {"nv_half", 2},  {"nv_bfloat16", 2}, {"int", 4},
      {"unsigned", 4}, {"signed", 4},  {"int32_t", 4}, {"float", 4},    {"long", 8},        {"longlong", 8},
      {"int64_t", 8},  {"double", 8},  {"size_t", 8},  {"intptr_t", 8}, {"cuComplex", 8},   {"cuDoubleComplex", 16},
  }};
  if (word.starts_with("__")) word.remove_prefix(2);
  if (word.starts_with('u') && word != "unsigned") word.remove_prefix(1);
  for (const auto& [name, bytes] : scalars) {
    if (word == name) return bytes;
    const bool is_vector =
        word.size() == name.size() + 1 && word.starts_with(name) && word.back() >= '1' && word.back() <= '4';
    if (is_vector) return bytes * (word.back() - '0');
  }
  return std::nullopt;
}

/// Of the type whose name ends `words`. In `short int` or `long unsigned`, the word that comes first decides.
std::optional<unsigned> bytes_at_end(Words words) {
  while (!words.empty() && is_qualifier(words.back())) words = words.first(words.size() - 1);
  if (words.empty()) return std::nullopt;
  while (words.size() > 1 && is_one_of(words.back(), {"int", "unsigned", "signed"}) &&
         is_one_of(words[words.size() - 2], {"short", "long", "char", "unsigned", "signed"})) {
    words = words.first(words.size() - 1);
  }
  return bytes_of_word(words.back());
}

struct Declaration {
  Words through_type;  ///< All of the source up to the end of the type's name.
  unsigned stars = 0;
};

/// Where the first declarator of a list such as `float *a, b[4], ` has its name; none inside parentheses.
std::optional<std::size_t> first_declarator(Words before) {
  std::size_t start = before.size();
  std::optional<std::size_t> name;
  for (int depth = 0; start > 0 && !(depth == 0 && is_one_of(before[start - 1], {";", "{", "}"})); --start) {
    const std::string_view word = before[start - 1];
    depth += is_one_of(word, {")", "]"}) ? 1 : is_one_of(word, {"(", "["}) ? -1 : 0;
    if (depth < 0) return std::nullopt;
    if (depth == 0 && start > 1 && is_one_of(word, {",", "=", "["})) name = start - 2;
  }
  return name;
}

/// Takes the word that follows `before` for a declared name.
std::optional<Declaration> declaration_after(Words before) {
  unsigned stars = 0;
  for (; !before.empty() && (before.back() == "*" || is_qualifier(before.back()));
       before = before.first(before.size() - 1))
    stars += before.back() == "*" ? 1 : 0;
  if (before.empty()) return std::nullopt;
  if (before.back() == ",") {
    const std::optional<std::size_t> first = first_declarator(before);
    const std::optional<Declaration> shared = first ? declaration_after(before.first(*first)) : std::nullopt;
    return shared ? std::optional(Declaration{shared->through_type, stars}) : std::nullopt;
  }
  if (!is_identifier(before.back()) || is_one_of(before.back(), {"return", "else", "delete", "sizeof"}))
    return std::nullopt;
  return Declaration{before, stars};
}

std::optional<Declaration> last_declaration(Words words, std::string_view name) {
  for (std::size_t next = words.size(); next-- > 1;) {
    if (words[next - 1] != name || !is_one_of(words[next], {"[", ";", ",", "=", ")", "{"})) continue;
    if (const std::optional<Declaration> found = declaration_after(words.first(next - 1))) return found;
  }
  return std::nullopt;
}

std::optional<unsigned> bytes_of_declared(Words through_type) {
  if (const std::optional<unsigned> bytes = bytes_at_end(through_type)) return bytes;
  if (through_type.back() == "struct") return 0;
  const std::optional<Declaration> definition = last_declaration(through_type, through_type.back());
  return definition && definition->stars == 0 ? bytes_of_declared(definition->through_type) : std::nullopt;
}

std::optional<unsigned> declared_in_frames(const sim::MemoryPlace& place, const std::vector<sim::Site>& sites,
                                           SourceFiles& sources) {
  std::vector<isa::CallFrame> frames;
  for (const sim::Site& site : sites) frames.insert(frames.end(), site.frames.rbegin(), site.frames.rend());
  // The symbol of a function's variable holds that of the function, and other functions may use the same name.
  std::stable_partition(frames.begin(), frames.end(), [&](const isa::CallFrame& frame) {
    return frame.function.size() > 2 && place.name.find(frame.function.substr(2)) != std::string::npos;
  });
  for (const isa::CallFrame& frame : frames) {
    if (const auto bytes =
            declared_bytes(sources, frame.source.file, frame.source.line, isa::variable_name(place.name), 0))
      return bytes;
  }
  return std::nullopt;
}

}  // namespace

std::optional<unsigned> bytes_of_type(std::string_view type) { return bytes_at_end(tokens_of(type)); }

std::optional<unsigned> declared_bytes(SourceFiles& sources, const std::string& file, std::uint32_t line,
                                       std::string_view name, unsigned levels) {
  const std::optional<std::string_view> text = sources.text(file), last = sources.line(file, line);
  if (!text || !last) return std::nullopt;
  const Tokens words = tokens_of(text->substr(0, last->data() + last->size() - text->data()));
  const std::optional<Declaration> declaration = last_declaration(words, name);
  if (!declaration || declaration->stars != levels) return std::nullopt;
  return bytes_of_declared(declaration->through_type);
}

unsigned element_bytes_of(const sim::MemoryPlace& place, const std::vector<sim::Site>& sites,
                          const LaunchContext& context) {
  const auto variable = std::ranges::find(context.module.variables, place.name, &isa::Variable::name);
  if (variable == context.module.variables.end()) return 0;
  if (const std::optional<unsigned> bytes = declared_in_frames(place, sites, context.sources))
    return *bytes != 0 && variable->size % *bytes == 0 ? *bytes : 0;
  const auto is_as_wide = [&](const sim::Site& site) {
    const std::vector<isa::Type>& types = context.module.at(site.code).mnemonic->types;
    return !types.empty() && isa::bytes_of(types.back()) == variable->alignment;
  };
  if (place.size == place.element_bytes) return place.element_bytes;
  return place.element_bytes == variable->alignment || std::ranges::any_of(sites, is_as_wide) ? variable->alignment : 0;
}

}  // namespace warpsim::report
