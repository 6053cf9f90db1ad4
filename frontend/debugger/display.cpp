#include "frontend/debugger/display.h"

#include <fmt/core.h>

#include <algorithm>

#include "frontend/debugger/console.h"
#include "frontend/support/text.h"
#include "frontend/trace/lanes.h"
#include "frontend/trace/wording.h"
#include "isa/symbols/names.h"

namespace warpsim::debugger {
namespace {

std::string line_of(const Scene& scene, isa::CodePoint point) {
  return trace::describe_line(scene.program(), scene.pc_of(point));
}

std::string place_of(const Scene& scene, isa::CodePoint point) {
  return fmt::format("pc {} ({})", scene.pc_of(point), line_of(scene, point));
}

std::string function_of(const Scene& scene, isa::CodePoint point) {
  return isa::shortened(isa::function_name(scene.module().functions[point.function].name));
}

std::optional<std::string_view> source_line(const Scene& scene, std::uint32_t file, std::uint32_t line) {
  return scene.target().context.sources.line(scene.program().files[file].name, line);
}

std::string picture(const Scene& scene, sim::LaneMask lanes) {
  return trace::draw_lanes(lanes, lanes, scene.warp_size());
}

std::string state_of(const sim::StackEntry& entry, bool is_top) {
  switch (entry.waiting) {
    case sim::Waiting::barrier:
      return fmt::format("waits at barrier {} ({} of {} threads)", entry.barrier, entry.arrived, entry.expected);
    case sim::Waiting::lanes:
      return "waits for " + support::lanes_named(entry.missing_lanes);
    case sim::Waiting::reconvergence:
      return "waits for the paths above";
    default:
      return is_top ? "runs" : "runs later";
  }
}

}  // namespace

std::string describe_focus(const Scene& scene, Focus focus) {
  const sim::Launch& launch = scene.target().launch;
  return fmt::format("block {}, warp {}, lane {}, thread {}",
                     support::coordinates(launch.grid.coordinates(focus.block)), focus.warp, focus.lane,
                     support::coordinates(launch.block.coordinates(scene.thread_of(focus))));
}

std::string show_position(const Scene& scene) {
  const std::string focus = describe_focus(scene, scene.focus);
  if (scene.stack(scene.focus.warp).empty()) return fmt::format("[{}] has exited\n", focus);
  const sim::StackEntry path = scene.running_path();
  const trace::CodeLine& code = scene.code(path.pc);
  std::string text =
      fmt::format("[{}{}] {} at {}\n", focus, trace::has_lane(path.mask, scene.focus.lane) ? "" : ", idle",
                  function_of(scene, path.pc), line_of(scene, path.pc));
  if (const auto line = source_line(scene, code.file, code.line)) text += fmt::format("{:<7} {}\n", code.line, *line);
  return text + fmt::format("=> {:<4} {}  {}{}\n", scene.pc_of(path.pc), picture(scene, path.mask), code.text,
                            path.waiting == sim::Waiting::no ? "" : "  (" + state_of(path, true) + ")");
}

std::string show_source(const Scene& scene, std::uint32_t file, std::uint32_t first, std::uint32_t last) {
  const std::vector<sim::StackEntry> stack = scene.stack(scene.focus.warp);
  const trace::CodeLine* here = stack.empty() ? nullptr : &scene.code(stack.back().pc);
  std::string text;
  for (std::uint32_t number = first; number <= last; ++number) {
    const auto line = source_line(scene, file, number);
    if (!line) break;
    const bool is_here = here != nullptr && here->file == file && here->line == number;
    text += fmt::format("{} {:<4} {}\n", is_here ? "=>" : "  ", number, *line);
  }
  if (!text.empty()) return text;
  throw CommandError(fmt::format("line {} of {} cannot be read; `disassemble` shows the instructions", first,
                                 scene.program().files[file].name));
}

std::string show_instructions(const Scene& scene) {
  constexpr std::uint32_t reach = 6;
  const isa::CodePoint here = scene.running_path().pc;
  const std::size_t end =
      std::min<std::size_t>(here.instruction + reach + 1, scene.module().functions[here.function].body.size());
  std::string text;
  for (isa::CodePoint point{here.function, here.instruction - std::min(here.instruction, reach)};
       point.instruction < end; ++point.instruction) {
    const trace::CodeLine& code = scene.code(point);
    if (!code.label.empty()) text += code.label + ":\n";
    text += fmt::format("{} {:<4} {:<44} {}\n", point == here ? "=>" : "  ", scene.pc_of(point), code.text,
                        line_of(scene, point));
  }
  return text;
}

std::vector<isa::Location> inlined_calls(const Scene& scene, isa::CodePoint point) {
  const isa::Module& module = scene.module();
  const trace::CodeLine& code = scene.code(point);
  std::vector<isa::Location> calls;
  for (std::uint32_t at = module.at(point).location; at != 0; at = module.locations[at].inlined_at) {
    const isa::Location& location = module.locations[at];
    if (!calls.empty() ||
        (location.line == code.line && module.files[location.file] == scene.program().files[code.file].name)) {
      calls.push_back(location);
    }
  }
  return calls;
}

std::string show_backtrace(const Scene& scene) {
  std::vector<sim::StackEntry> own = scene.stack(scene.focus.warp);
  std::erase_if(own, [&](const sim::StackEntry& entry) { return !trace::has_lane(entry.mask, scene.focus.lane); });
  if (own.empty()) throw CommandError(fmt::format("lane {} has exited", scene.focus.lane));
  std::vector<isa::CodePoint> frames{own.back().pc};
  std::uint32_t depth = own.back().call_depth;
  for (auto entry = own.rbegin(); entry != own.rend(); ++entry) {
    if (entry->call_depth != depth || !entry->call) continue;
    frames.push_back(*entry->call);
    --depth;
  }
  std::string text;
  unsigned number = 0;
  for (const isa::CodePoint frame : frames) {
    std::string line = line_of(scene, frame);
    const std::vector<isa::Location> calls = inlined_calls(scene, frame);
    for (std::size_t outer = 1; outer < calls.size(); ++outer) {
      text += fmt::format("#{:<2} an inlined function at {}\n", number++, line);
      line = fmt::format("{}:{}", support::base_name(scene.module().files[calls[outer].file]), calls[outer].line);
    }
    text += fmt::format("#{:<2} {} at {}, pc {}\n", number++, function_of(scene, frame), line, scene.pc_of(frame));
  }
  return text;
}

std::string show_stack(const Scene& scene) {
  scene.running_path();
  const std::vector<sim::StackEntry> stack = scene.stack(scene.focus.warp);
  const auto row = [&](std::string_view depth, std::string_view lanes, std::string_view at, std::string_view rejoins,
                       std::string_view state) {
    return fmt::format("{:>5}  {:<{}}  {:<26} {:<26} {}\n", depth, lanes, std::max(scene.warp_size(), 5U), at, rejoins,
                       state);
  };
  std::string text = row("depth", "lanes", "at", "rejoins at", "state");
  for (std::size_t depth = stack.size(); depth > 0; --depth) {
    const sim::StackEntry& entry = stack[depth - 1];
    text += row(std::to_string(depth), picture(scene, entry.mask), place_of(scene, entry.pc),
                entry.reconvergence ? place_of(scene, *entry.reconvergence)
                : entry.call        ? "its return"
                                    : "its exit",
                state_of(entry, depth == stack.size()));
  }
  return text;
}

std::string show_warps(const Scene& scene) {
  const unsigned width = std::max(scene.warp_size(), 5U);
  std::string text = fmt::format("  warp  {:<{}}  depth  {:<26} state\n", "lanes", width, "at");
  for (unsigned warp = 0; warp < scene.block().warp_count(); ++warp) {
    const std::vector<sim::StackEntry> stack = scene.stack(warp);
    text += fmt::format("{} {:>4}  {:<{}}  {:>5}  {:<26} {}\n", warp == scene.focus.warp ? '*' : ' ', warp,
                        picture(scene, stack.empty() ? 0 : stack.back().mask), width, stack.size(),
                        stack.empty() ? "" : place_of(scene, stack.back().pc),
                        stack.empty() ? "exited" : state_of(stack.back(), true));
  }
  return text;
}

std::string show_blocks(const Scene& scene) {
  std::string text;
  for (const auto& [index, block] : scene.blocks) {
    unsigned running = 0;
    for (unsigned warp = 0; warp < block->warp_count(); ++warp) running += block->stack(warp).empty() ? 0 : 1;
    text += fmt::format("{} block {}: {} of {} left\n", index == scene.focus.block ? '*' : ' ',
                        support::coordinates(block->index()), running, support::counted(block->warp_count(), "warp"));
  }
  return text + fmt::format("The grid has {}.\n", support::counted(scene.target().launch.grid.volume(), "block"));
}

}  // namespace warpsim::debugger
