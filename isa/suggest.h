#pragma once

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

namespace warpsim::isa {

/// How far `word` is from `candidate`, or nothing if it is too far to be a slip. Letter case counts least.
std::optional<std::size_t> slip_distance(std::string_view word, std::string_view candidate);

/// The candidate that `word` most likely misspells; the first of equals.
template <class Range = std::initializer_list<std::string_view>>
std::optional<std::string> nearest(std::string_view word, const Range& candidates) {
  std::optional<std::string> best;
  std::size_t least = std::string::npos;
  for (const auto& candidate : candidates) {
    const std::size_t distance = slip_distance(word, candidate).value_or(std::string::npos);
    if (distance >= least) continue;
    least = distance;
    best = std::string(candidate);
  }
  return best;
}

/// The help line for a near miss; empty if there is none.
inline std::string did_you_mean(const std::optional<std::string>& word) {
  return word ? "did you mean `" + *word + "`?" : std::string();
}

}  // namespace warpsim::isa
