#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "frontend/debugger/model/display.h"
#include "frontend/debugger/model/frames.h"
#include "frontend/debugger/model/locations.h"
#include "frontend/debugger/model/printing.h"
#include "frontend/debugger/session.h"
#include "frontend/support/text.h"
#include "frontend/trace/pipeline.h"

namespace warpsim::debugger {
namespace {

constexpr std::array<std::string_view, 9> info_topics{"warps",     "stack",     "blocks",      "locals",  "args",
                                                      "registers", "variables", "breakpoints", "pipeline"};

unsigned number_below(std::string_view text, std::uint64_t limit, std::string_view noun) {
  const std::optional<std::uint64_t> number = trace::parse_number(text);
  if (!number || *number >= limit) throw CommandError(fmt::format("expected a {} from 0 to {}", noun, limit - 1));
  return *number;
}

/// One number counts through the whole shape; several are coordinates.
std::uint64_t index_in(std::string_view text, sim::Dim3 shape, std::string_view noun) {
  const std::optional<sim::Dim3> at = trace::parse_index(text);
  if (at && (trace::is_inside(*at, shape) || (at->y == 0 && at->z == 0 && at->x < shape.volume()))) {
    return trace::linear_index(*at, shape);
  }
  throw CommandError(fmt::format("expected a {}'s X[,Y[,Z]] inside {}", noun, support::coordinates(shape)));
}

}  // namespace

const std::vector<Session::Command>& Session::commands() {
  using Stride = goals::Stride;
  using Trigger = Breakpoints::Trigger;
  static const std::vector<Command> table{
      {"break", "b", "[LOCATION] [if CONDITION]", "Stop at a LINE, FILE:LINE, *PC, label or function.",
       &Session::add_breakpoint},
      {"watch", "", "[/TYPE] EXPRESSION [if CONDITION]",
       "Stop after a write to a variable, to NAME[3] or to NAME[3:8].", &Session::add_watchpoint<Trigger::write>},
      {"rwatch", "", "[/TYPE] EXPRESSION [if CONDITION]", "Stop after a read.",
       &Session::add_watchpoint<Trigger::read>},
      {"awatch", "", "[/TYPE] EXPRESSION [if CONDITION]", "Stop after either.", &Session::add_watchpoint<Trigger::any>},
      {"delete", "d", "[NUMBER...]", "Remove some breakpoints and watchpoints, or all.", &Session::remove_breakpoints},
      {"continue", "c", "[N]", "Run to the next breakpoint, watchpoint or finding.", &Session::resume, true},
      {"stepi", "si", "[N]", "Run one instruction of this warp.", &Session::step<Stride::instruction>, true},
      {"step", "s", "[N]", "Run this warp to another line, into calls.", &Session::step<Stride::line>, true},
      {"next", "n", "[N]", "Run this warp to another line, over calls.", &Session::step<Stride::line_over_calls>, true},
      {"finish", "fin", "", "Run this warp out of its function.", &Session::step<Stride::out_of_function>, true},
      {"reverse-stepi", "rsi", "[N]", "Undo one instruction of this warp.", &Session::reverse_step<Stride::instruction>,
       true},
      {"reverse-step", "rs", "[N]", "Go back a line, into calls.", &Session::reverse_step<Stride::line>, true},
      {"reverse-next", "rn", "[N]", "Go back a line, over calls.", &Session::reverse_step<Stride::line_over_calls>,
       true},
      {"reverse-continue", "rc", "[N]", "Go back to the latest breakpoint, watchpoint or finding.",
       &Session::reverse_resume, true},
      {"other", "o", "[SIDE]", "Go to the other side of the latest finding.", &Session::other_side, true},
      {"origin", "", "EXPRESSION", "Go back to the write that gave it its value, in whichever thread.",
       &Session::origin},
      {"run", "r", "", "Start the launch again, and continue.", &Session::restart},
      {"block", "", "[X[,Y[,Z]]]", "Look at another running block.", &Session::choose_block},
      {"warp", "", "[N]", "Look at another warp of this block.", &Session::choose_warp},
      {"lane", "", "[N]", "Look at another lane of this warp.", &Session::choose_lane},
      {"thread", "t", "[X[,Y[,Z]]]", "Look at a thread of this block.", &Session::choose_thread},
      {"frame", "", "[N]", "Look at one of this lane's calls.", &Session::choose_frame},
      {"up", "", "[N]", "Look at the caller.", &Session::move_frame<1>, true},
      {"down", "", "[N]", "Look at the call that this one has made.", &Session::move_frame<-1>, true},
      {"print", "p", "[/FORMAT] EXPRESSION", "Show a value across lanes, or memory. Formats: x d u f, or a type.",
       &Session::print_value},
      {"list", "l", "[LINE]", "Show the source.", &Session::list, true},
      {"disassemble", "", "", "Show the instructions around this one.", &Session::disassemble},
      {"backtrace", "bt", "", "Show this lane's calls.", &Session::backtrace},
      {"info", "i", "TOPIC", "Show warps, stack, blocks, locals, args, registers, variables, breakpoints or pipeline.",
       &Session::info},
      {"help", "h", "[COMMAND]", "Show this.", &Session::help},
      {"quit", "q", "", "Leave.", &Session::quit},
  };
  return table;
}

std::vector<std::string> Session::completions(bool is_command) const {
  std::vector<std::string> words;
  if (is_command) {
    for (const Command& command : commands()) words.emplace_back(command.name);
    return words;
  }
  if (scene_.blocks.contains(scene_.focus.block)) words = memory_names(scene_);
  for (const isa::debug::Variable* variable : variables_of(scene_, chosen_frame(scene_).value_or(Frame())))
    words.push_back(variable->name);
  words.insert(words.end(), info_topics.begin(), info_topics.end());
  for (const trace::CodeFunction& function : scene_.program().functions) words.push_back(function.name);
  for (const trace::CodeLine& code : scene_.program().code) {
    if (!code.label.empty()) words.emplace_back(support::split(code.label, ' ').front());
    for (const trace::Result& result : code.results) {
      if (!result.is_stored()) words.push_back(result.name);
    }
  }
  return words;
}

void Session::add_breakpoint(Arguments arguments) {
  say(workspace_.breakpoints.add_breakpoint(scene_, arguments.text, workspace_.more_launches));
}

void Session::remove_breakpoints(Arguments arguments) { workspace_.breakpoints.remove(arguments.text); }

void Session::choose(Focus focus) {
  const sim::Launch& launch = scene_.target().launch;
  if (!scene_.blocks.contains(focus.block)) {
    const std::string block = support::coordinates(launch.grid.coordinates(focus.block));
    throw CommandError(fmt::format("block {0} is not running; `break *0 if block == {0}` stops when it starts", block));
  }
  if (scene_.thread_of(focus) >= launch.block.volume()) {
    throw CommandError(fmt::format("the block has only {}", support::counted(launch.block.volume(), "thread")));
  }
  scene_.focus = focus;
  next_listed_line_ = 0;
  say(show_position(scene_));
}

void Session::choose_block(Arguments arguments) {
  choose(arguments.text.empty() ? scene_.focus : Focus{index_in(arguments.text, scene_.target().launch.grid, "block")});
}

void Session::choose_warp(Arguments arguments) {
  if (arguments.text.empty()) return choose(scene_.focus);
  choose({scene_.focus.block, number_below(arguments.text, scene_.block().warp_count(), "warp")});
}

void Session::choose_lane(Arguments arguments) {
  if (arguments.text.empty()) return choose(scene_.focus);
  choose({scene_.focus.block, scene_.focus.warp, number_below(arguments.text, scene_.warp_size(), "lane")});
}

void Session::choose_thread(Arguments arguments) {
  if (arguments.text.empty()) return choose(scene_.focus);
  const unsigned thread = index_in(arguments.text, scene_.target().launch.block, "thread");
  choose({scene_.focus.block, thread / scene_.warp_size(), thread % scene_.warp_size()});
}

void Session::choose_frame(Arguments arguments) {
  const std::size_t count = frames_of(scene_, scene_.block(), scene_.focus.warp, scene_.focus.lane).size();
  if (count == 0) throw CommandError(fmt::format("lane {} has exited", scene_.focus.lane));
  if (!arguments.text.empty()) scene_.focus.frame = number_below(arguments.text, count, "frame");
  say(show_chosen_frame(scene_));
}

void Session::move_frame_by(int direction, Arguments arguments) {
  const std::int64_t distance = arguments.text.empty() ? 1 : number_below(arguments.text, INT32_MAX, "count");
  choose_frame({std::to_string(scene_.focus.frame + direction * distance)});
}

void Session::print_value(Arguments arguments) { say(print(scene_, arguments.text, arguments.format)); }

void Session::list(Arguments arguments) {
  constexpr std::uint32_t lines = 10;
  const std::vector<sim::StackEntry> stack = scene_.stack(scene_.focus.warp);
  std::uint32_t first = next_listed_line_;
  if (!arguments.text.empty() || first == 0) {
    const std::uint32_t middle = !arguments.text.empty() ? number_below(arguments.text, INT32_MAX, "line")
                                 : stack.empty()         ? scene_.program().code.front().line
                                                         : scene_.code(stack.back().pc).line;
    first = std::max(middle, lines / 2 + 1) - lines / 2;
  }
  say(show_source(scene_, current_file(scene_), first, first + lines - 1));
  next_listed_line_ = first + lines;
}

void Session::disassemble(Arguments /*arguments*/) { say(show_instructions(scene_)); }

void Session::backtrace(Arguments /*arguments*/) { say(show_backtrace(scene_)); }

void Session::info(Arguments arguments) {
  const auto asks_for = [&](std::string_view topic) {
    return !arguments.text.empty() && topic.starts_with(arguments.text);
  };
  if (asks_for("warps")) return say(show_warps(scene_));
  if (asks_for("stack")) return say(show_stack(scene_));
  if (asks_for("breakpoints") || asks_for("watchpoints")) return say(workspace_.breakpoints.list());
  if (asks_for("blocks")) return say(show_blocks(scene_));
  if (asks_for("locals") || asks_for("args")) return say(list_variables(scene_, asks_for("args")));
  if (asks_for("registers")) return say(list_registers(scene_));
  if (asks_for("variables")) return say(support::join(memory_names(scene_), "  ") + "\n");
  if (asks_for("pipeline")) {
    const auto lines = trace::Pipeline::of(scene_.block(), scene_.index()).describe(scene_.program());
    return say(lines.empty() ? "Nothing is in flight.\n" : support::join(lines, "\n") + "\n");
  }
  throw CommandError("`info` shows " + support::join({info_topics.begin(), info_topics.end()}, ", "));
}

void Session::help(Arguments arguments) {
  const Command* only = arguments.text.empty() ? nullptr : &find_command(arguments.text);
  for (const Command& command : commands()) {
    if (only != nullptr && only != &command) continue;
    const std::string names =
        command.alias.empty() ? std::string(command.name) : fmt::format("{}, {}", command.name, command.alias);
    say(fmt::format("  {:<38} {}\n", fmt::format("{} {}", names, command.usage), command.summary));
  }
  if (only != nullptr && only->usage.find("CONDITION") == std::string_view::npos) return;
  say("A CONDITION is an expression of variables, registers, thread, lane, warp, block, threadIdx.x and the like:\n"
      "  break 12 if thread == 5 && %r3 > 0\n");
}

}  // namespace warpsim::debugger
