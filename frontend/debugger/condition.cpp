#include "frontend/debugger/condition.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "frontend/debugger/console.h"
#include "frontend/trace/lanes.h"

namespace warpsim::debugger {
namespace {

constexpr std::array<std::string_view, 10> built_in_subjects{"lane",        "warp",        "thread",      "block",
                                                             "threadIdx.x", "threadIdx.y", "threadIdx.z", "blockIdx.x",
                                                             "blockIdx.y",  "blockIdx.z"};
constexpr std::array<std::string_view, 6> relations{"==", "!=", "<", "<=", ">", ">="};

/// Words, and runs of operator characters. A comma joins its neighbours, as in `3, 1`.
std::vector<std::string> tokens_of(std::string_view text) {
  enum class Class : std::uint8_t { space, sign, word } previous = Class::space;
  std::vector<std::string> tokens;
  for (const char letter : text) {
    const bool is_sign = std::string_view("=!<>&|").find(letter) != std::string_view::npos;
    const Class current = letter == ' ' || letter == '\t' ? Class::space : is_sign ? Class::sign : Class::word;
    if (current != Class::space) {
      if (current != previous && (tokens.empty() || !tokens.back().ends_with(','))) tokens.emplace_back();
      tokens.back() += letter;
    }
    previous = current;
  }
  return tokens;
}

long double number_in(const std::string& text) {
  char* end = nullptr;
  const long double number = std::strtold(text.c_str(), &end);
  if (*end != '\0') throw CommandError(fmt::format("`{}` is no number", text));
  return number;
}

bool related(long double left, std::string_view relation, long double right) {
  if (relation == "!=") return left != right;
  return (left == right && relation.ends_with('=')) || (left < right && relation.starts_with('<')) ||
         (left > right && relation.starts_with('>'));
}

long double built_in_value(const Scene& scene, const sim::WarpEvent& event, std::size_t subject, unsigned lane) {
  const unsigned thread = event.warp * scene.warp_size() + lane;
  const sim::Dim3 in_block = scene.target().launch.block.coordinates(thread), in_grid = event.block.index();
  const std::array<std::uint64_t, built_in_subjects.size()> values{
      lane,      event.warp, thread,   scene.index_of(in_grid), in_block.x, in_block.y, in_block.z,
      in_grid.x, in_grid.y,  in_grid.z};
  return values.at(subject);
}

}  // namespace

Condition::Condition(std::string_view text) {
  const std::vector<std::string> tokens = tokens_of(text);
  for (auto token = tokens.begin(); token != tokens.end();) {
    if (*token == "if" || *token == "&&" || *token == "and") ++token;
    Comparison comparison;
    if (token != tokens.end()) comparison.subject = *token++;
    if (token != tokens.end() && std::ranges::count(relations, *token) != 0) comparison.relation = *token++;
    if (token == tokens.end() || *token == "=" || comparison.subject == "||") {
      throw CommandError("a condition is comparisons joined by &&, such as `if thread == 5 && %r1 > 0`");
    }
    if (comparison.subject == "thread" || comparison.subject == "block") {
      comparison.index = trace::parse_index(*token);
      if (!comparison.index) throw CommandError(fmt::format("expected the {}'s X[,Y[,Z]]", comparison.subject));
    } else {
      comparison.number = number_in(*token);
    }
    ++token;
    comparisons_.push_back(std::move(comparison));
  }
}

std::vector<std::string> Condition::register_names() const {
  std::vector<std::string> names;
  for (const Comparison& comparison : comparisons_) {
    if (std::ranges::count(built_in_subjects, comparison.subject) == 0) names.push_back(comparison.subject);
  }
  return names;
}

sim::LaneMask Condition::holds_for(const Scene& scene, const sim::WarpEvent& event, sim::LaneMask lanes) const {
  const sim::Launch& launch = scene.target().launch;
  for (const Comparison& comparison : comparisons_) {
    const std::size_t subject = std::ranges::find(built_in_subjects, comparison.subject) - built_in_subjects.begin();
    const bool is_built_in = subject < built_in_subjects.size();
    const auto reg = is_built_in ? std::nullopt : scene.find_register(event.code.function, comparison.subject);
    if (!is_built_in && !reg) return 0;
    const long double wanted =
        !comparison.index
            ? comparison.number
            : trace::linear_index(*comparison.index, comparison.subject == "block" ? launch.grid : launch.block);
    for (const unsigned lane : trace::lanes_of(lanes)) {
      const unsigned thread = event.warp * scene.warp_size() + lane;
      // A register compares as `print` shows it, so that a float that prints as 0.1 equals 0.1.
      const long double value =
          is_built_in ? built_in_value(scene, event, subject, lane)
                      : number_in(trace::format_value(
                            event.block.read_register(event.code.function, reg->index, thread), reg->type));
      if (!related(value, comparison.relation, wanted)) lanes &= ~trace::lane_bit(lane);
    }
  }
  return lanes;
}

}  // namespace warpsim::debugger
