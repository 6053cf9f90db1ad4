#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

namespace warpsim::session {

/// The first line that only one of two outputs has, and the first that only the other has.
struct OutputDifference {
  struct Line {
    std::size_t number = 0;
    std::string text;
  };
  std::optional<Line> before, after;
};

/// Compares what two runs of a program have printed, apart from what may differ anyway: the order of the lines, which
/// threads print as they come, numbers that are marked as times or rates, and whatever has been seen to differ between
/// two runs with one schedule.
class OutputComparison {
 public:
  std::optional<OutputDifference> compare(std::string_view before, std::string_view after) const;
  /// From the outputs of two runs with one schedule.
  void learn_noise(std::string_view first, std::string_view second);
  bool has_noise() const { return !noisy_lines_.empty() || !noisy_numbers_.empty(); }

 private:
  /// The line without its noise; none if it is all noise.
  std::optional<std::string> steady_part(std::string_view line) const;

  // Lines are known by their shape: what is left when the numbers are taken out.
  std::set<std::string> noisy_lines_;
  std::map<std::string, std::set<std::size_t>> noisy_numbers_;  // Their places among those of the line.
};

}  // namespace warpsim::session
