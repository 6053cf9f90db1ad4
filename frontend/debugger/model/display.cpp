#include "frontend/debugger/model/display.h"

#include <fmt/core.h>

#include <algorithm>

#include "frontend/debugger/model/frames.h"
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

std::string show_frame(const Scene& scene, unsigned number, const Frame& frame, bool is_inlined) {
  return fmt::format("#{:<2} {} at {}:{}, {}\n", number, frame.function, support::base_name(frame.source.file),
                     frame.source.line, is_inlined ? "inlined" : fmt::format("pc {}", scene.pc_of(frame.pc)));
}

}  // namespace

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
  std::string text = fmt::format(
      "[{}{}] {} at {}\n", focus, trace::has_lane(path.mask, scene.focus.lane) ? "" : ", idle",
      scene.variables().is_empty() ? function_of(scene, path.pc) : scene.inlined_frames(path.pc).front().function,
      line_of(scene, path.pc));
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

std::string show_backtrace(const Scene& scene) {
  const std::vector<Frame> frames = frames_of(scene, scene.block(), scene.focus.warp, scene.focus.lane);
  if (frames.empty()) throw CommandError(fmt::format("lane {} has exited", scene.focus.lane));
  std::string text;
  for (std::size_t number = 0, inlined_left = 0; number < frames.size(); ++number) {
    inlined_left = (inlined_left == 0 ? scene.inlined_frames(frames[number].pc).size() : inlined_left) - 1;
    text += show_frame(scene, number, frames[number], inlined_left != 0);
  }
  const report::HostLaunch launch = scene.target().context.launch.value_or(report::HostLaunch());
  if (launch.line != 0)
    return text + fmt::format("#{:<2} launched by the host at {}:{}\n", frames.size(), support::base_name(launch.file),
                              launch.line);
  return launch.function.empty()
             ? text
             : text + fmt::format("#{:<2} launched by the host in {}\n", frames.size(), launch.function);
}

std::string show_chosen_frame(const Scene& scene) {
  const Frame frame = chosen_frame(scene).value();
  const auto line = scene.target().context.sources.line(frame.source.file, frame.source.line);
  return show_frame(scene, scene.focus.frame, frame, false) +
         (line ? fmt::format("{:<7} {}\n", frame.source.line, *line) : "");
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
