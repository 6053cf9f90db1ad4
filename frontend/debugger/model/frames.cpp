#include "frontend/debugger/model/frames.h"

#include <algorithm>

#include "frontend/support/text.h"
#include "frontend/trace/lanes.h"
#include "isa/symbols/names.h"

namespace warpsim::debugger {
namespace {

std::vector<Frame> frames_by_scopes(const Scene& scene, isa::CodePoint point, const isa::SourceLine& innermost) {
  const std::vector<isa::debug::Scope>& scopes = scene.variables().scopes;
  std::vector<Frame> frames;
  Frame frame{.source = innermost, .pc = point, .scope = scene.variables().scope_at(point)};
  for (std::uint32_t index = frame.scope; index != 0; index = scopes[index].parent) {
    const isa::debug::Scope& scope = scopes[index];
    if (scope.function.empty()) continue;
    frame.function = isa::shortened(scope.function);
    frames.push_back(frame);
    if (!scope.call) break;
    frame.source = *scope.call;
    frame.scope = scope.parent;
  }
  return frames;
}

std::vector<Frame> frames_by_lines(const Scene& scene, isa::CodePoint point, const std::vector<isa::CallFrame>& calls) {
  const std::vector<isa::debug::Scope>& scopes = scene.variables().scopes;
  std::vector<Frame> frames;
  for (const isa::CallFrame& call : calls) {
    const std::string name =
        call.function.empty() ? "an inlined function" : isa::shortened(isa::function_name(call.function));
    const auto scope =
        std::ranges::find_if(scopes, [&](const auto& each) { return each.ranges.empty() && each.function == name; });
    frames.push_back(
        {name, call.source, point, scope == scopes.end() ? 0 : static_cast<std::uint32_t>(scope - scopes.begin())});
  }
  return frames;
}

}  // namespace

std::vector<Frame> frames_at(const Scene& scene, isa::CodePoint point) {
  const std::uint32_t kernel = scene.target().launch.kernel;
  const std::vector<isa::CallFrame> calls = isa::inlined_frames(scene.module(), point, kernel);
  std::vector<Frame> frames = frames_by_scopes(scene, point, calls.front().source);
  // Optimised code has the lines of inlined calls, and no scopes for them.
  if (frames.size() < calls.size()) frames = frames_by_lines(scene, point, calls);
  const isa::SourceLine cited = isa::source_line(scene.module(), point, kernel);
  const auto own = std::ranges::find_if(frames, [&](const Frame& frame) {
    return frame.source.line == cited.line && support::base_name(frame.source.file) == support::base_name(cited.file);
  });
  if (own == frames.end()) return frames;
  frames.erase(frames.begin(), own);
  frames.front().source.line = scene.code(point).line;
  return frames;
}

std::vector<Frame> frames_of(const Scene& scene, const sim::BlockView& block, unsigned warp, unsigned lane) {
  std::vector<sim::StackEntry> own = block.stack(warp);
  std::erase_if(own, [&](const sim::StackEntry& entry) { return !trace::has_lane(entry.mask, lane); });
  if (own.empty()) return {};
  std::vector<Frame> frames = scene.inlined_frames(own.back().pc);
  std::uint32_t depth = own.back().call_depth;
  for (auto entry = own.rbegin(); entry != own.rend(); ++entry) {
    if (entry->call_depth != depth || !entry->call) continue;
    --depth;
    const bool is_hidden =
        std::ranges::any_of(frames, [&](const Frame& inner) { return inner.pc.function == entry->call->function; });
    for (Frame frame : scene.inlined_frames(*entry->call)) {
      frame.is_hidden = is_hidden;
      frames.push_back(std::move(frame));
    }
  }
  return frames;
}

std::optional<Frame> chosen_frame(const Scene& scene) {
  if (!scene.blocks.contains(scene.focus.block)) return std::nullopt;
  const std::vector<Frame> frames = frames_of(scene, scene.block(), scene.focus.warp, scene.focus.lane);
  return scene.focus.frame < frames.size() ? std::optional(frames[scene.focus.frame]) : std::nullopt;
}

std::vector<const isa::debug::Variable*> variables_of(const Scene& scene, const Frame& frame) {
  std::vector<const isa::debug::Variable*> found;
  for (std::uint32_t index = frame.scope; index != 0;) {
    const isa::debug::Scope& scope = scene.variables().scopes[index];
    for (auto variable = scope.variables.rbegin(); variable != scope.variables.rend(); ++variable) {
      const auto hides_it = [&](const isa::debug::Variable* inner) { return inner->name == variable->name; };
      if (std::ranges::none_of(found, hides_it)) found.insert(found.begin(), &*variable);
    }
    index = scope.function.empty() ? scope.parent : 0;
  }
  return found;
}

const isa::debug::Variable* find_variable(const Scene& scene, const std::optional<Frame>& frame,
                                          std::string_view name) {
  for (const isa::debug::Variable* variable : variables_of(scene, frame.value_or(Frame()))) {
    if (variable->name == name) return variable;
  }
  const std::vector<isa::debug::Variable>& globals = scene.variables().scopes[0].variables;
  const auto global = std::ranges::find(globals, name, &isa::debug::Variable::name);
  return global == globals.end() ? nullptr : &*global;
}

std::uint32_t prologue_length(const Scene& scene, std::uint32_t function) {
  if (scene.variables().parameter(function, 0) == nullptr) return 0;
  const std::vector<isa::Instruction>& body = scene.module().functions[function].body;
  const auto first = std::ranges::find_if(body, [&](const auto& each) { return each.location != body[0].location; });
  return first == body.end() ? 0 : first - body.begin();
}

bool assigns(const Scene& scene, isa::CodePoint point, const isa::debug::Variable& variable) {
  const isa::debug::Home* const home = variable.home_at({point.function, point.instruction + 1});
  return home != nullptr && std::ranges::any_of(scene.code(point).results, [&](const trace::Result& result) {
           return result.name == home->name && result.variable == variable.name;
         });
}

}  // namespace warpsim::debugger
