#include "frontend/debugger/model/printing.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "frontend/debugger/model/data.h"
#include "frontend/debugger/model/frames.h"
#include "frontend/trace/lanes.h"

namespace warpsim::debugger {
namespace {

/// Wider values get a row each.
constexpr std::size_t widest_in_rows = 18;

std::string print_expression(const Scene& scene, std::string_view text, std::string_view format) {
  if (format.size() > 1 || format.find_first_not_of("xduf") == 0)
    throw CommandError("an expression's format is /x, /d, /u or /f");
  const Expression expression = Expression::parse(text);
  const Evaluator value = [&](const Viewpoint& at) { return evaluate(expression, at); };
  std::string type;
  try {
    type = value(viewpoint_of_focus(scene)).type->name;
  } catch (const Unavailable&) {
    type = "no value here";
  }
  std::vector<std::string> texts = lane_texts(scene, value, format);
  if (std::cmp_equal(std::ranges::count(texts, texts.front()), texts.size()))
    return fmt::format("{} = {} in every lane\n", text, texts.front());
  const std::vector<sim::StackEntry> stack = scene.stack(scene.focus.warp);
  bool has_idle_lanes = false;
  for (unsigned lane = 0; lane < texts.size() && !stack.empty(); ++lane) {
    if (trace::has_lane(stack.back().mask, lane) || texts[lane] == "-") continue;
    texts[lane] = '(' + texts[lane] + ')';
    has_idle_lanes = true;
  }
  return lanes_in_rows(text, type, has_idle_lanes, texts,
                       std::ranges::max(texts, {}, &std::string::size).size() > widest_in_rows ? 1 : values_per_row);
}

}  // namespace

std::string text_or_reason(const Evaluator& value, const Viewpoint& at, std::string_view format) {
  try {
    return value(at).text(at, format);
  } catch (const Unavailable& reason) {
    return reason.what();
  } catch (const UnknownName&) {
    return "-";
  } catch (const CommandError& error) {
    return fmt::format("<{}>", error.what());
  }
}

std::vector<std::string> lane_texts(const Scene& scene, const Evaluator& value, std::string_view format) {
  std::vector<std::string> texts;
  for (const std::optional<Viewpoint>& at : viewpoints_of_warp(scene))
    texts.push_back(at ? text_or_reason(value, *at, format) : "-");
  return texts;
}

std::string print(const Scene& scene, std::string_view text, std::string_view format) {
  return names_plain_data(scene, text, format) ? print_plain_data(scene, text, format)
                                               : print_expression(scene, text, format);
}

std::string list_variables(const Scene& scene, bool parameters) {
  if (scene.variables().is_empty()) throw CommandError("the code has no names of variables; build it with `-G`");
  const Viewpoint at = viewpoint_of_focus(scene);
  if (!at.frame) throw CommandError(fmt::format("lane {} has exited", scene.focus.lane));
  std::string text;
  for (const isa::debug::Variable* variable : variables_of(scene, *at.frame)) {
    if (variable->is_parameter != parameters) continue;
    text += fmt::format("{} = {}\n", variable->name,
                        text_or_reason([&](const Viewpoint& from) { return value_of(*variable, from); }, at));
  }
  return !text.empty() ? text : parameters ? "No arguments.\n" : "No locals.\n";
}

}  // namespace warpsim::debugger
