#include "frontend/trace/notation.h"

#include <array>
#include <limits>

#include "frontend/support/text.h"

namespace warpsim::trace {

std::optional<std::uint64_t> parse_number(std::string_view text) {
  std::uint64_t number = 0;
  return support::read_number(text, number) == std::errc{} ? std::optional(number) : std::nullopt;
}

std::optional<sim::Dim3> parse_index(std::string_view text) {
  text = support::trim(text);
  if (text.starts_with('(') && text.ends_with(')')) text = text.substr(1, text.size() - 2);
  std::array<std::uint32_t, 3> at{};
  std::size_t axis = 0;
  for (const std::string_view part : support::split(text, ',')) {
    const std::optional<std::uint64_t> number = parse_number(part);
    if (!number || *number > std::numeric_limits<std::uint32_t>::max() || axis == at.size()) return std::nullopt;
    at[axis++] = *number;
  }
  return sim::Dim3{at[0], at[1], at[2]};
}

std::optional<ElementRange> parse_elements(std::string_view text) {
  text = support::trim(text);
  const std::size_t bracket = text.rfind('[');
  const std::string name(support::trim(text.substr(0, bracket)));
  if (name.empty()) return std::nullopt;
  if (bracket == std::string_view::npos) return ElementRange{name};
  if (!text.ends_with(']')) return std::nullopt;
  const auto ends = support::split(text.substr(bracket + 1, text.size() - bracket - 2), ':');
  const std::optional<std::uint64_t> begin = parse_number(ends.front()), last = parse_number(ends.back());
  if (!begin || !last || ends.size() > 2) return std::nullopt;
  const std::uint64_t end = ends.size() == 1 ? *begin + 1 : *last;
  return *begin < end ? std::optional(ElementRange{name, *begin, end}) : std::nullopt;
}

}  // namespace warpsim::trace
