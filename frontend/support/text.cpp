#include "frontend/support/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <boost/locale/utf.hpp>
#include <cctype>
#include <charconv>

#include "isa/form.h"

namespace warpsim::support {
namespace {

namespace utf = boost::locale::utf;

constexpr std::string_view spaces = " \t\r\n";

bool is_control(utf::code_point c) { return (c < 0x20 && c != '\t') || (c >= 0x7f && c < 0xa0); }
bool changes_direction(utf::code_point c) { return (c >= 0x202a && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069); }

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
