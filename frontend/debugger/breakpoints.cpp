#include "frontend/debugger/breakpoints.h"

#include <fmt/core.h>

#include <algorithm>

#include "frontend/debugger/console.h"
#include "frontend/debugger/display.h"
#include "frontend/debugger/locations.h"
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

Condition checked_condition(const Scene& scene, std::string_view text, bool may_be_pending) {
  Condition condition(text);
  for (const std::string& name : condition.register_names()) {
    const auto declares_it = [&](const isa::Function& function) {
      refuse_split_variable(function, name);
      return !registers_named(function, name).empty();
    };
    if ((may_be_pending && name.starts_with('%')) || std::ranges::any_of(scene.module().functions, declares_it))
      continue;
    throw CommandError(fmt::format(
        "a condition tests thread, lane, warp, block, threadIdx.x, blockIdx.x or a register, and `{}` is none", name));
  }
  return condition;
}

Focus focus_on(const Scene& scene, const sim::WarpEvent& event, sim::LaneMask lanes) {
  return {scene.index_of(event.block.index()), event.warp, *trace::lanes_of(lanes)};
}

}  // namespace

std::string Breakpoints::add_breakpoint(const Scene& scene, std::string_view text, bool may_be_pending) {
  const auto [location, condition] = split_at_condition(text);
  Breakpoint added{.location = location.empty() ? fmt::format("*{}", scene.pc_of(scene.running_path().pc))
                                                : complete_location(scene, location),
                   .condition = checked_condition(scene, condition, may_be_pending)};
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
  Watchpoint added{.elements = find_elements(scene, name, format),
                   .trigger = trigger,
                   .condition = checked_condition(scene, condition, false),
                   .owner = scene.focus};
  const std::string_view what = trigger == Trigger::write ? "writes" : trigger == Trigger::read ? "reads" : "accesses";
  added.text = fmt::format("Watchpoint {} on {} of {}", ++latest_number_, what, text);
  if (sim::space_of(added.elements.base) == isa::Space::shared) {
    added.text += ", in block " + support::coordinates(scene.block().index());
  }
  added.old_bits = read_element(scene.block(), scene.thread_of(scene.focus), added.elements, added.elements.begin);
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

std::string Breakpoints::list() const {
  std::string text;
  for (const auto& [number, breakpoint] : breakpoints_) text += breakpoint.text + "\n";
  for (const auto& [number, watchpoint] : watchpoints_) text += watchpoint.text + "\n";
  return text.empty() ? "There are no breakpoints or watchpoints.\n" : text;
}

void Breakpoints::enter_launch(const Scene& scene) {
  for (auto& [number, breakpoint] : breakpoints_) breakpoint.pcs = find_location(scene, breakpoint.location);
  std::erase_if(watchpoints_, [](const auto& numbered) {
    return sim::space_of(numbered.second.elements.base) != isa::Space::global;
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
    const auto bytes =
        std::as_writable_bytes(std::span(&watched.old_bits, 1)).first(isa::bytes_of(watched.elements.type));
    event.block.read_memory(
        watched.elements.address(watched.elements.begin), bytes,
        std::min<unsigned>(scene.thread_of(watched.owner), scene.target().launch.block.volume() - 1));
  }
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
    for (const sim::LaneAccesses& access : event.accesses) {
      const sim::LaneMask lanes = watched.lanes_touching(scene, event, access);
      if (lanes == 0) continue;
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
