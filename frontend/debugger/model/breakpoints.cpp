#include "frontend/debugger/model/breakpoints.h"

#include <fmt/core.h>

#include <algorithm>

#include "frontend/debugger/model/display.h"
#include "frontend/debugger/model/frames.h"
#include "frontend/debugger/model/locations.h"
#include "frontend/debugger/model/printing.h"
#include "frontend/support/text.h"
#include "frontend/trace/lanes.h"
#include "frontend/trace/wording.h"

namespace warpsim::debugger {
namespace {

/// What is named, and the condition after it.
std::pair<std::string_view, std::string_view> split_at_condition(std::string_view text) {
  const std::string spaced = fmt::format(" {} ", text);
  std::size_t start = text.size();
  for (const char* word : {" if ", " thread ", " lane ", " warp ", " block "})
    start = std::min(start, spaced.find(word));
  return {support::trim(text.substr(0, start)), text.substr(start)};
}

/// The bytes of an expression, as one element. Those of a struct or array are shown as bytes.
Elements elements_of(const Value& value, std::string_view text) {
  const std::uint64_t bytes = value.type->bytes;
  if (!value.address || bytes == 0)
    throw CommandError(fmt::format("`{}` is not in memory, nor a variable in a register", text));
  return {std::string(text), isa::Type::u8, *value.address, 0, bytes};
}

bool is_in_registers(const Viewpoint& at, const std::string& name) {
  const isa::debug::Variable* const variable = find_variable(at.scene, at.frame, name);
  return variable != nullptr &&
         std::ranges::count(variable->homes, isa::debug::Home::Kind::reg, &isa::debug::Home::kind) != 0;
}

Focus focus_on(const Scene& scene, const sim::WarpEvent& event, sim::LaneMask lanes) {
  return {scene.index_of(event.block.index()), event.warp, *trace::lanes_of(lanes)};
}

}  // namespace

std::string Breakpoints::add_breakpoint(const Scene& scene, std::string_view text, bool may_be_pending) {
  const auto [location, condition] = split_at_condition(text);
  Breakpoint added{.location = location.empty() ? fmt::format("*{}", scene.pc_of(scene.running_path().pc))
                                                : complete_location(scene, location),
                   .condition = Condition(scene, condition, may_be_pending)};
  added.pcs = find_location(scene, added.location);
  if (added.pcs.empty() && !may_be_pending) {
    throw CommandError(
        fmt::format("there is no code at `{}`; give a LINE, FILE:LINE, *PC, label or function", location));
  }
  added.text =
      fmt::format("Breakpoint {} at {}{}{}", ++latest_number_, added.location, condition.empty() ? "" : " ", condition);
  std::vector<std::string> pcs;
  for (const trace::Pc pc : added.pcs) pcs.push_back(std::to_string(pc));
  return breakpoints_.emplace(latest_number_, std::move(added)).first->second.text +
         (pcs.empty() ? ", pending: this kernel has no code there\n" : ": pc " + support::join(pcs, ", ") + "\n");
}

std::string Breakpoints::add_watchpoint(const Scene& scene, std::string_view text, std::string_view format,
                                        Trigger trigger) {
  const auto [name, condition] = split_at_condition(text);
  Watchpoint added{.trigger = trigger, .condition = Condition(scene, condition, false), .owner = scene.focus};
  if (names_plain_data(scene, name, format) && !name.starts_with('%')) {
    added.elements = find_elements(scene, name, format);
    added.old_bits = read_element(scene.block(), scene.thread_of(scene.focus), added.elements, added.elements.begin);
  } else {
    const Viewpoint at = viewpoint_of_focus(scene);
    const Expression expression = Expression::parse(name);
    added.elements.name = name;
    if (trigger == Trigger::write && expression.kind == Expression::Kind::name &&
        is_in_registers(at, expression.text)) {
      added.variable = find_variable(scene, at.frame, expression.text);
    } else {
      added.value = evaluate(expression, at);
      added.elements = elements_of(*added.value, name);
    }
  }
  const std::string_view what = trigger == Trigger::write ? "writes" : trigger == Trigger::read ? "reads" : "accesses";
  added.text = fmt::format("Watchpoint {} on {} of {}", ++latest_number_, what, text);
  if (sim::space_of(added.elements.base) == isa::Space::shared) {
    added.text += ", in block " + support::coordinates(scene.block().index());
  }
  return watchpoints_.emplace(latest_number_, std::move(added)).first->second.text + "\n";
}

void Breakpoints::remove(std::string_view numbers) {
  if (numbers.empty()) {
    breakpoints_.clear();
    watchpoints_.clear();
  }
  for (const std::string_view word : support::split(numbers, ' ')) {
    const std::uint64_t number = trace::parse_number(word).value_or(0);
    if (!word.empty() && breakpoints_.erase(number) + watchpoints_.erase(number) == 0) {
      throw CommandError(fmt::format("there is no breakpoint `{}`", word));
    }
  }
}

std::pair<std::uint64_t, std::optional<trace::Pc>> Breakpoints::latest() const {
  const auto found = breakpoints_.find(latest_number_);
  const bool has_code = found != breakpoints_.end() && !found->second.pcs.empty();
  return {latest_number_, has_code ? std::optional(found->second.pcs.front()) : std::nullopt};
}

std::string Breakpoints::list() const {
  std::string text;
  for (const auto& [number, breakpoint] : breakpoints_) text += breakpoint.text + "\n";
  for (const auto& [number, watchpoint] : watchpoints_) text += watchpoint.text + "\n";
  return text.empty() ? "There are no breakpoints or watchpoints.\n" : text;
}

void Breakpoints::enter_launch(const Scene& scene) {
  for (auto& [number, breakpoint] : breakpoints_) breakpoint.pcs = find_location(scene, breakpoint.location);
  std::erase_if(watchpoints_, [](const auto& numbered) {
    const Watchpoint& watched = numbered.second;
    return watched.variable != nullptr || watched.value || sim::space_of(watched.elements.base) != isa::Space::global;
  });
}

void Breakpoints::check_before(const Scene& scene, const sim::WarpEvent& event, std::vector<Hit>& hits) {
  for (const auto& [number, breakpoint] : breakpoints_) {
    if (std::ranges::count(breakpoint.pcs, scene.pc_of(event.code)) == 0) continue;
    const sim::LaneMask lanes = breakpoint.condition.holds_for(scene, event, event.active);
    if (lanes == 0) continue;
    hits.push_back(
        {fmt::format("Breakpoint {}, {}\n", number, support::lanes_named(lanes)), focus_on(scene, event, lanes)});
  }
  for (auto& [number, watched] : watchpoints_) {
    if (watched.variable != nullptr || watched.value) {
      if (watched.may_change(scene, event)) watched.old_text = watched.text_at(scene, event, event.code);
      continue;
    }
    const auto bytes =
        std::as_writable_bytes(std::span(&watched.old_bits, 1)).first(isa::bytes_of(watched.elements.type));
    event.block.read_memory(
        watched.elements.address(watched.elements.begin), bytes,
        std::min<unsigned>(scene.thread_of(watched.owner), scene.target().launch.block.volume() - 1));
  }
}

bool Breakpoints::Watchpoint::may_change(const Scene& scene, const sim::WarpEvent& event) const {
  if (variable == nullptr) return event.instruction.category() != isa::Category::compute;
  return event.warp == owner.warp && scene.index_of(event.block.index()) == owner.block &&
         assigns(scene, event.code, *variable);
}

std::string Breakpoints::Watchpoint::text_at(const Scene& scene, const sim::WarpEvent& event, isa::CodePoint pc) const {
  const Viewpoint at{scene, event.block, scene.thread_of(owner), Frame{.pc = pc}};
  return text_or_reason([&](const Viewpoint& from) { return value ? *value : value_of(*variable, from); }, at);
}

sim::LaneMask Breakpoints::Watchpoint::lanes_touching(const Scene& scene, const sim::WarpEvent& event,
                                                      const sim::LaneAccesses& access) const {
  if (access.action == (trigger == Trigger::write ? sim::Action::reads : sim::Action::writes) &&
      trigger != Trigger::any) {
    return 0;
  }
  const isa::Space space = sim::space_of(elements.base);
  sim::LaneMask lanes = access.lanes;
  if (space == isa::Space::local) lanes &= event.warp == owner.warp ? trace::lane_bit(owner.lane) : 0;
  if ((space == isa::Space::shared || space == isa::Space::local) &&
      scene.index_of(event.block.index()) != owner.block) {
    return 0;
  }
  for (const unsigned lane : trace::lanes_of(lanes)) {
    const sim::Address address = access.addresses[lane];
    if (address >= elements.address(elements.end) || address + access.bytes <= elements.address(elements.begin)) {
      lanes &= ~trace::lane_bit(lane);
    }
  }
  return lanes == 0 ? 0 : condition.holds_for(scene, event, lanes);
}

void Breakpoints::check_after(const Scene& scene, const sim::WarpEvent& event, std::vector<Hit>& hits) const {
  for (const auto& [number, watched] : watchpoints_) {
    const auto add_hit_in_source = [&, number = number, &watched = watched](sim::LaneMask lanes, bool reads) {
      const std::string now = watched.text_at(scene, event, {event.code.function, event.code.instruction + 1});
      hits.push_back(
          {fmt::format(
               "Watchpoint {}: {} is {} at {} by {} of warp {}\n  {}\n", number, watched.elements.name,
               reads ? "read" : "written", trace::describe_line(scene.program(), scene.pc_of(event.code)),
               support::lanes_named(lanes), event.warp,
               reads ? "value = " + now : fmt::format("new value = {}\n  old value = {}", now, watched.old_text)),
           focus_on(scene, event, lanes)});
    };
    if (watched.variable != nullptr) {
      const sim::LaneMask lane = event.executed & trace::lane_bit(watched.owner.lane);
      if (watched.may_change(scene, event) && watched.condition.holds_for(scene, event, lane) != 0)
        add_hit_in_source(lane, false);
      continue;
    }
    for (const sim::LaneAccesses& access : event.accesses) {
      const sim::LaneMask lanes = watched.lanes_touching(scene, event, access);
      if (lanes == 0) continue;
      if (watched.value) {
        add_hit_in_source(lanes, access.action == sim::Action::reads);
        continue;
      }
      const Elements& elements = watched.elements;
      const Focus focus = focus_on(scene, event, lanes);
      const std::uint64_t index =
          (std::max(access.addresses[focus.lane], elements.address(elements.begin)) - elements.base) /
          isa::bytes_of(elements.type);
      const bool reads = access.action == sim::Action::reads;
      std::string text = fmt::format(
          "Watchpoint {}: {}[{}] is {} at {} by {} of warp {}\n  {} = {}\n", number, elements.name, index,
          reads ? "read" : "written", trace::describe_line(scene.program(), scene.pc_of(event.code)),
          support::lanes_named(lanes), event.warp, reads ? "value" : "new value",
          trace::format_value(read_element(event.block, scene.thread_of(focus), elements, index), elements.type));
      if (!reads && index == elements.begin) {
        text += fmt::format("  old value = {}\n", trace::format_value(watched.old_bits, elements.type));
      }
      hits.push_back({std::move(text), focus});
    }
  }
}

}  // namespace warpsim::debugger
