#include "frontend/support/text.h"

#include <cxxabi.h>
#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <boost/locale/utf.hpp>
#include <cctype>
#include <charconv>
#include <cstdlib>
#include <memory>

#include "isa/form.h"
#include "isa/symbols/names.h"

namespace warpsim::support {
namespace {

namespace utf = boost::locale::utf;

constexpr std::string_view spaces = " \t\r\n";

bool is_control(utf::code_point c) { return (c < 0x20 && c != '\t') || (c >= 0x7f && c < 0xa0); }
bool changes_direction(utf::code_point c) { return (c >= 0x202a && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069); }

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

std::string terminal_safe(std::string_view text) {
  std::string safe;
  for (const char *at = text.data(), *const end = at + text.size(); at != end;) {
    const char* const start = at;
    const utf::code_point c = utf::utf_traits<char>::decode(at, end);
    if (c == utf::illegal || c == utf::incomplete || is_control(c)) {
      safe += fmt::format("\\x{:02x}", static_cast<unsigned char>(*start));
      at = start + 1;
    } else if (changes_direction(c)) {
      safe += fmt::format("\\u{:04x}", c);
    } else {
      safe.append(start, at);
    }
  }
  return safe;
}

std::string terminal_safe_lines(std::string_view text) {
  std::vector<std::string> lines;
  for (const std::string_view line : split(text, '\n')) lines.push_back(terminal_safe(line));
  return join(lines, "\n");
}

std::string shell_word(std::string_view text) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("_-+=:,./@%").find(c) != std::string_view::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
  std::string quoted = "'";
  for (const char c : text) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + '\'';
}

std::string isa::demangle(std::string_view symbol) {
  std::string name(symbol);
  // Without the prefix, a variable `i` would be read as the type `int`.
  if (!symbol.starts_with("_Z")) return name;
  const std::unique_ptr<char, void (*)(void*)> plain(abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr),
                                                     std::free);
  return plain ? plain.get() : name;
}

std::string isa::function_name(std::string_view symbol) {
  std::string name = isa::demangle(symbol);
  if (name == symbol) return name;
  name = name.substr(0, last_outside_brackets(name, '('));
  return name.substr(last_outside_brackets(name, ' ') + 1);
}

std::string isa::shortened(std::string_view name) {
  constexpr std::size_t longest_name = 60;
  std::string shown(name);
  for (int levels = 2; levels >= 0 && shown.size() > longest_name; --levels) shown = with_template_levels(name, levels);
  const std::size_t name_start = last_outside_brackets(shown, ':');
  if (shown.size() > longest_name && name_start != std::string::npos && name_start >= 2)
    shown.erase(0, last_outside_brackets(std::string_view(shown).substr(0, name_start - 1), ':') + 1);
  return shown;
}

std::string isa::variable_name(std::string_view symbol) {
  const std::string name = isa::demangle(symbol);
  return name.substr(name == symbol ? 0 : last_outside_brackets(name, ':') + 1);
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", grouped(count), noun, count == 1 ? "" : "s");
}

std::string grouped(std::uint64_t number) {
  return number < 1000 ? std::to_string(number) : fmt::format("{},{:03}", grouped(number / 1000), number % 1000);
}

std::string coordinates(sim::Dim3 at) { return fmt::format("({},{},{})", at.x, at.y, at.z); }

std::string lane_ranges(sim::LaneMask lanes) {
  std::vector<std::string> ranges;
  while (lanes != 0) {
    const int first = std::countr_zero(lanes), last = first + std::countr_one(lanes >> first) - 1;
    ranges.push_back(first == last ? std::to_string(first) : fmt::format("{}-{}", first, last));
    lanes &= ~sim::LaneMask{1} << last;
  }
  return join(ranges, ", ");
}

std::string lanes_named(sim::LaneMask lanes) {
  if (lanes == 0) return "no lane";
  return fmt::format("{} {}", std::has_single_bit(lanes) ? "lane" : "lanes", lane_ranges(lanes));
}

std::errc read_number(std::string_view text, std::uint64_t& number) {
  text = trim(text);
  const bool is_hex = text.starts_with("0x") || text.starts_with("0X");
  const auto [end, error] = std::from_chars(text.begin() + (is_hex ? 2 : 0), text.end(), number, is_hex ? 16 : 10);
  return end == text.end() ? error : std::errc::invalid_argument;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) {
    if (&part != parts.data()) text += separator;
    text += part;
  }
  return text;
}

std::vector<std::string_view> split(std::string_view text, char separator) { return isa::split(text, separator); }

std::string_view trim(std::string_view text) {
  return trim_end(text.substr(std::min(text.find_first_not_of(spaces), text.size())));
}

std::string_view trim_end(std::string_view text) { return text.substr(0, text.find_last_not_of(spaces) + 1); }

std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view mark = "\xef\xbb\xbf";
  return text.substr(text.starts_with(mark) ? mark.size() : 0);
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return lower;
}

std::string_view base_name(std::string_view path) { return path.substr(path.find_last_of("/\\") + 1); }

std::string extension_of(std::string_view path) {
  const std::string_view name = base_name(path);
  return lower_case(name.substr(std::min(name.rfind('.'), name.size())));
}

}  // namespace warpsim::support
