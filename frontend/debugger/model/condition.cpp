#include "frontend/debugger/model/condition.h"

#include <fmt/core.h>

#include <regex>

#include "frontend/debugger/model/evaluate.h"
#include "frontend/support/text.h"
#include "frontend/trace/lanes.h"

namespace warpsim::debugger {
namespace {

std::string without_short_forms(std::string text) {
  static const std::array<std::pair<std::regex, const char*>, 7> rewrites{{
      {std::regex(R"(^if\b)"), ""},
      {std::regex(R"(\s(if|and)\s)"), " && "},
      {std::regex(R"(([\w)\]])\s+(?=(thread|block|warp|lane)\s+[\d(]))"), "$1 && "},
      {std::regex(R"(\b(thread|block|warp|lane)\s+(?=[\d(]))"), "$1 == "},
      {std::regex(R"(\b(thread|block)\s*(==|!=|<=?|>=?)\s*\(([\d\s]+,[\d\s,]+)\))"), "$1 $2 $3"},
      {std::regex(R"(\b(thread|block)(\s*(?:==|!=|<=?|>=?)\s*\d+)\s*,\s*(\d+)\s*,\s*(\d+))"),
       "$1$2 + $1#x * ($3 + $1#y * $4)"},
      {std::regex(R"(\b(thread|block)(\s*(?:==|!=|<=?|>=?)\s*\d+)\s*,\s*(\d+))"), "$1$2 + $1#x * $3"},
  }};
  for (const auto& [pattern, replacement] : rewrites) text = std::regex_replace(text, pattern, replacement);
  // Coordinates count in the shape of what holds them.
  static const std::regex of_thread("thread#"), of_block("block#");
  return std::regex_replace(std::regex_replace(text, of_block, "gridDim."), of_thread, "blockDim.");
}

}  // namespace

Condition::Condition(const Scene& scene, std::string_view text, bool may_be_pending) {
  if (support::trim(text).empty()) return;
  expression_ = Expression::parse(
      text.size() > Expression::longest ? text : without_short_forms(std::string(support::trim(text))));
  for (const std::string& name : expression_->names()) {
    if (!is_known(scene, name) && !(may_be_pending && name.starts_with('%')))
      throw CommandError(
          fmt::format("a condition tests variables, registers and the thread's place, and `{}` is none", name));
  }
}

sim::LaneMask Condition::holds_for(const Scene& scene, const sim::WarpEvent& event, sim::LaneMask lanes) const {
  if (!expression_) return lanes;
  Viewpoint at{scene, event.block, 0, scene.inlined_frames(event.code).front()};
  for (const unsigned lane : trace::lanes_of(lanes)) {
    at.thread = event.warp * scene.warp_size() + lane;
    try {
      if (!evaluate(*expression_, at).is_true(at)) lanes &= ~trace::lane_bit(lane);
    } catch (const CommandError&) {
      lanes &= ~trace::lane_bit(lane);
    }
  }
  return lanes;
}

}  // namespace warpsim::debugger
