#include "frontend/session/program/output_comparison.h"

#include <algorithm>
#include <cctype>
#include <unordered_map>
#include <vector>

#include "frontend/support/text.h"

namespace warpsim::session {
namespace {

/// A number is any word with a digit in it, such as `-1.5e+3`, `0x7f00` or `12ms`.
struct Shaped {
  std::string shape;
  std::vector<std::string_view> numbers;
  std::vector<std::string_view> words;  ///< All of them, and so the numbers too.
};

bool is_word_character(unsigned char c) {
  return std::isalnum(c) != 0 || c >= 0x80 || c == '.' || c == '-' || c == '+';
}

bool is_number(std::string_view word) { return word.find_first_of("0123456789") != std::string_view::npos; }

Shaped shaped(std::string_view line) {
  Shaped found;
  while (!line.empty()) {
    const auto length = static_cast<std::size_t>(std::ranges::find_if_not(line, is_word_character) - line.begin());
    const std::string_view piece = line.substr(0, std::max<std::size_t>(length, 1));
    line.remove_prefix(piece.size());
    if (length != 0) found.words.push_back(piece);
    if (is_number(piece)) found.numbers.push_back(piece);
    // Columns are padded to the width of their numbers.
    if (piece != " " && piece != "\t") found.shape.append(is_number(piece) ? "0" : piece).append(" ");
  }
  return found;
}

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  while (word.ends_with('.')) word.remove_suffix(1);
  return std::ranges::count(words, support::lower_case(word)) != 0;
}

bool is_unit_of_speed(std::string_view word) {
  return is_among(word, {"s",           "sec",          "secs",   "second", "seconds", "ms",           "msec",
                         "millisecond", "milliseconds", "us",     "µs",     "usec",    "microseconds", "ns",
                         "nanoseconds", "cycles",       "clocks", "ticks",  "flops",   "mflops",       "gflops",
                         "tflops",      "fps"});
}

/// A seeded run is slower every time, so repeating it does not show that such a number is noise.
bool is_measurement(const Shaped& line, std::string_view number) {
  const auto own = std::ranges::find(line.words, number.data(), &std::string_view::data);
  const auto word_at = [&](std::ptrdiff_t distance) {
    const std::ptrdiff_t index = own - line.words.begin() + distance;
    return index >= 0 && index < std::ssize(line.words) ? line.words[index] : std::string_view();
  };
  const auto names_time = [](std::string_view word) {
    return is_among(word, {"time", "elapsed", "took", "duration", "runtime", "speedup", "throughput", "bandwidth"});
  };
  const std::string_view suffix = number.substr(number.find_last_of("0123456789") + 1), unit = word_at(1);
  const bool is_rate = !unit.empty() && !is_number(unit) && word_at(2).data() == unit.data() + unit.size() + 1 &&
                       unit.data()[unit.size()] == '/' && is_unit_of_speed(word_at(2));  // As in `GB/s`.
  // In `n 3 s 5`, the `s` is a name.
  const bool has_unit = is_unit_of_speed(unit) && (unit.size() > 1 || !is_number(word_at(2)));
  return is_unit_of_speed(suffix) || has_unit || is_rate || names_time(word_at(-1)) ||
         (names_time(word_at(-2)) && is_unit_of_speed(word_at(-1)));
}

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines = support::split(text, '\n');
  if (!lines.empty() && lines.back().empty()) lines.pop_back();
  return lines;
}

}  // namespace

std::optional<std::string> OutputComparison::steady_part(std::string_view line) const {
  const Shaped parts = shaped(line);
  if (noisy_lines_.contains(parts.shape)) return std::nullopt;
  const auto noise = noisy_numbers_.find(parts.shape);
  std::string steady = parts.shape;
  for (std::size_t place = 0; place < parts.numbers.size(); ++place) {
    const bool is_noise = noise != noisy_numbers_.end() && noise->second.contains(place);
    steady.append("\n").append(is_noise || is_measurement(parts, parts.numbers[place]) ? "" : parts.numbers[place]);
  }
  return steady;
}

std::optional<OutputDifference> OutputComparison::compare(std::string_view before, std::string_view after) const {
  if (before == after) return std::nullopt;
  const auto first_only_in = [&](std::string_view own,
                                 std::string_view other) -> std::optional<OutputDifference::Line> {
    std::unordered_map<std::string, std::size_t> unmatched;
    for (const std::string_view line : lines_of(other)) {
      if (const std::optional<std::string> steady = steady_part(line)) ++unmatched[*steady];
    }
    std::size_t number = 0;
    for (const std::string_view line : lines_of(own)) {
      ++number;
      const std::optional<std::string> steady = steady_part(line);
      if (steady && unmatched[*steady]-- == 0) return OutputDifference::Line{number, std::string(line)};
    }
    return std::nullopt;
  };
  OutputDifference difference{first_only_in(before, after), first_only_in(after, before)};
  return difference.before || difference.after ? std::optional(std::move(difference)) : std::nullopt;
}

void OutputComparison::learn_noise(std::string_view first, std::string_view second) {
  using Rows = std::vector<std::vector<std::string_view>>;
  std::map<std::string, std::pair<Rows, Rows>> by_shape;
  for (const auto& [text, side] :
       {std::pair(first, &std::pair<Rows, Rows>::first), std::pair(second, &std::pair<Rows, Rows>::second)}) {
    for (const std::string_view line : lines_of(text)) {
      Shaped parts = shaped(line);
      (by_shape[parts.shape].*side).push_back(std::move(parts.numbers));
    }
  }
  for (const auto& [shape, sides] : by_shape) {
    const auto& [ours, theirs] = sides;
    if (ours.size() != theirs.size()) {
      noisy_lines_.insert(shape);
      continue;
    }
    for (std::size_t row = 0; row < ours.size(); ++row) {
      for (std::size_t place = 0; place < ours[row].size(); ++place) {
        if (ours[row][place] != theirs[row][place]) noisy_numbers_[shape].insert(place);
      }
    }
  }
}

}  // namespace warpsim::session
