#include "frontend/debugger/editor_views.h"

#include <fmt/core.h>

#include <filesystem>

#include "frontend/debugger/model/display.h"
#include "frontend/debugger/model/frames.h"
#include "frontend/support/text.h"
#include "frontend/trace/lanes.h"
#include "frontend/trace/wording.h"

namespace warpsim::debugger {
namespace {

constexpr std::size_t most_threads = 512, most_elements = 1024, lanes_in_summary = 8;

Json frame_json(std::size_t id, const std::string& name, const std::string& file, std::uint32_t line) {
  return {
      {"id", id},
      {"name", name},
      {"line", line},
      {"column", 1},
      {"source", {{"name", support::base_name(file)}, {"path", std::filesystem::absolute(file).lexically_normal()}}}};
}

Json variable_json(const std::string& name, const std::string& value, std::size_t reference = 0) {
  return {{"name", name}, {"value", value}, {"variablesReference", reference}};
}

}  // namespace

std::uint64_t EditorViews::thread_number(Focus focus) const {
  const std::uint64_t warps = (scene_.target().launch.block.volume() + scene_.warp_size() - 1) / scene_.warp_size();
  return focus.block * warps + focus.warp + 1;
}

void EditorViews::look_at_thread(std::uint64_t thread) {
  const std::uint64_t warps = thread_number({1}) - 1;
  const Focus wanted{(thread - 1) / warps, static_cast<unsigned>((thread - 1) % warps)};
  if (!scene_.blocks.contains(wanted.block)) throw CommandError(fmt::format("there is no thread {}", thread));
  const std::vector<sim::StackEntry> stack = scene_.blocks.at(wanted.block)->stack(wanted.warp);
  scene_.focus = thread == thread_number(at_stop_)
                     ? at_stop_
                     : Focus{wanted.block, wanted.warp, stack.empty() ? 0 : *trace::lanes_of(stack.back().mask)};
}

void EditorViews::look_at_frame(std::size_t frame) {
  if (frame - 1 >= frames_.size()) throw CommandError(fmt::format("there is no frame {}", frame));
  scene_.focus = frames_[frame - 1];
}

std::string EditorViews::name_of_file(const std::string& path) const {
  std::error_code ignored;
  for (const trace::SourceFile& file : scene_.program().files) {
    if (std::filesystem::equivalent(file.name, path, ignored)) return file.name;
  }
  return std::string(support::base_name(path));
}

Json EditorViews::threads() const {
  Json threads = Json::array();
  for (const auto& [index, block] : scene_.blocks) {
    for (unsigned warp = 0; warp < block->warp_count() && (threads.size() < most_threads || index == at_stop_.block);
         ++warp)
      threads.push_back({{"id", thread_number({index, warp})},
                         {"name", fmt::format("block {}, warp {}", support::coordinates(block->index()), warp)}});
  }
  return {{"threads", std::move(threads)}};
}

Json EditorViews::stack_trace(std::uint64_t thread) {
  look_at_thread(thread);
  Json frames = Json::array();
  Focus focus = scene_.focus;
  const auto add = [&](const std::string& name, const std::string& file, std::uint32_t line) {
    frames_.push_back(focus);
    frames.push_back(frame_json(frames_.size(), name, file, line));
    ++focus.frame;
  };
  for (const Frame& frame : frames_of(scene_, scene_.block(), focus.warp, focus.lane))
    add(frame.function, frame.source.file, frame.source.line);
  if (const auto& launch = scene_.target().context.launch; launch && launch->line != 0 && !frames.empty())
    add("the host's launch", launch->file, launch->line);
  return {{"totalFrames", frames.size()}, {"stackFrames", frames}};
}

std::size_t EditorViews::offer(std::function<Json()> children) {
  offers_.emplace_back(scene_.focus, std::move(children));
  return offers_.size();
}

Json EditorViews::scopes(std::size_t frame) {
  look_at_frame(frame);
  const auto scope = [&](const char* name, std::function<Json()> children) {
    return Json{{"name", name}, {"variablesReference", offer(std::move(children))}, {"expensive", false}};
  };
  if (!chosen_frame(scene_)) return {{"scopes", Json::array()}};
  return {{"scopes",
           {scope("Locals", [this] { return locals(); }),
            scope("Reconvergence stack", [this] { return reconvergence_stack(); }),
            scope("Registers", [this] { return registers(); })}}};
}

Json EditorViews::variables(std::size_t reference) {
  if (reference - 1 >= offers_.size()) throw CommandError(fmt::format("there are no variables numbered {}", reference));
  scene_.focus = offers_[reference - 1].first;
  return {{"variables", offers_[reference - 1].second()}};
}

Json EditorViews::expression(const std::string& text) {
  const Evaluator value = [parsed = Expression::parse(text)](const Viewpoint& at) { return evaluate(parsed, at); };
  value(viewpoint_of_focus(scene_));
  const Json shown = across_lanes(text, value);
  return {{"result", shown.at("value")}, {"variablesReference", shown.at("variablesReference")}};
}

Json EditorViews::across_lanes(const std::string& name, const Evaluator& value) {
  std::vector<std::string> texts = lane_texts(scene_, value);
  std::string summary = texts.front();
  if (std::ranges::count(texts, summary) != std::ssize(texts)) {
    if (texts.size() > lanes_in_summary) texts[lanes_in_summary] = "...";
    texts.resize(std::min(texts.size(), lanes_in_summary + 1));
    summary = support::join(texts, ", ");
  }
  return variable_json(name, summary, offer([this, value] {
                         Json lanes = Json::array();
                         for (const std::optional<Viewpoint>& at : viewpoints_of_warp(scene_)) {
                           const std::string lane = fmt::format("lane {}", lanes.size());
                           lanes.push_back(at ? in_lane(lane, value, *at) : variable_json(lane, "-"));
                         }
                         return lanes;
                       }));
}

Json EditorViews::in_lane(const std::string& name, const Evaluator& value, const Viewpoint& at) {
  const std::string text = text_or_reason(value, at);
  if (text.starts_with('<') || text == "-") return variable_json(name, text);
  const Value whole = value(at);
  const auto parts = [this, whole, at] {
    Json children = Json::array();
    for (const auto& part : whole.parts(at, most_elements))
      children.push_back(in_lane(
          part.first, [&](const Viewpoint&) { return part.second; }, at));
    return children;
  };
  Json variable = variable_json(
      name, text, whole.is_aggregate() || whole.type->kind == Value::Type::Kind::pointer ? offer(parts) : 0);
  variable["type"] = whole.type->name;
  return variable;
}

Json EditorViews::locals() {
  Json list = Json::array();
  for (const isa::debug::Variable* variable : variables_of(scene_, chosen_frame(scene_).value_or(Frame()))) {
    const Expression name{Expression::Kind::name, variable->name};
    list.push_back(across_lanes(variable->name, [name](const Viewpoint& at) { return evaluate(name, at); }));
    list.back()["type"] = scene_.variables().types[variable->type].name;
  }
  if (scene_.variables().is_empty())
    list.push_back(variable_json("no names", "build with -G for the source's own variables"));
  return list;
}

Json EditorViews::registers() {
  Json list = Json::array();
  const std::uint32_t function = chosen_frame(scene_).value().pc.function;
  for (const isa::Register& declared : scene_.module().functions[function].registers) {
    const RegisterName reg = scene_.find_register(function, declared.name).value();
    list.push_back(across_lanes(declared.name, [function, reg](const Viewpoint& at) {
      return Value::of_ptx(reg.type, at.block.read_register(function, reg.index, at.thread));
    }));
  }
  return list;
}

Json EditorViews::reconvergence_stack() const {
  const std::vector<sim::StackEntry> stack = scene_.stack(scene_.focus.warp);
  const auto line = [&](isa::CodePoint point) { return trace::describe_line(scene_.program(), scene_.pc_of(point)); };
  Json list = Json::array();
  for (auto entry = stack.rbegin(); entry != stack.rend(); ++entry) {
    list.push_back(
        variable_json(support::lanes_named(entry->mask),
                      fmt::format("{} at {}{}", state_of(*entry, entry == stack.rbegin()), line(entry->pc),
                                  entry->reconvergence ? ", rejoins at " + line(*entry->reconvergence) : "")));
  }
  return list;
}

}  // namespace warpsim::debugger
