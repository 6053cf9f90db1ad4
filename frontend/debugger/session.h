#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/debugger/adapter.h"
#include "frontend/debugger/console.h"
#include "frontend/debugger/model/goals.h"

namespace warpsim::debugger {

/// What lasts from one launch to the next.
struct Workspace {
  Console console;
  bool more_launches = false;
  Breakpoints breakpoints;
  bool is_continuing = false;  ///< The latest motion was `continue`, so a new launch does not stop at its start.
  bool has_quit = false;
  std::string repeat;                  ///< What an empty line does.
  std::unique_ptr<Adapter> adapter{};  ///< For an editor, in place of the prompt.
};

/// The debugging of one launch: its prompt and its commands.
class Session {
 public:
  Session(Workspace& workspace, const Target& target);
  sim::LaunchResult run();

  /// Carries out a command. True if the launch is then to move. Throws CommandError.
  bool execute(const std::string& line);
  Scene& scene() { return scene_; }
  Breakpoints& breakpoints() { return workspace_.breakpoints; }

 private:
  struct Arguments {
    std::string_view text;
    std::string_view format;  ///< `x` of `print/x`.
  };
  struct Command {
    std::string_view name, alias, usage, summary;
    void (Session::*run)(Arguments);
    bool repeats = false;
  };
  static const std::vector<Command>& commands();
  static const Command& find_command(std::string_view name);

  void stop(const Moment& moment, Timeline::Arrival arrival);
  void announce(const Moment& moment, Timeline::Arrival arrival);
  void announce_finding(const sim::Finding& finding, std::uint64_t tick);
  std::vector<std::string> completions(bool is_command) const;
  void say(std::string_view text) const { workspace_.console.say(text); }

  // Commands that move: motion_commands.cpp.
  template <goals::Stride stride>
  void step(Arguments arguments) {
    step_by(stride, arguments);
  }
  void step_by(goals::Stride stride, Arguments arguments);
  void resume(Arguments arguments);
  template <goals::Stride stride>
  void reverse_step(Arguments arguments) {
    reverse_step_by(stride, arguments);
  }
  void reverse_step_by(goals::Stride stride, Arguments arguments);
  void reverse_resume(Arguments arguments);
  void other_side(Arguments arguments);
  void origin(Arguments arguments);
  void restart(Arguments arguments);
  void quit(Arguments arguments);
  void go_forwards(MomentTest goal);
  void go_backwards(Search search);

  // Commands that stay: commands.cpp.
  void add_breakpoint(Arguments arguments);
  template <Breakpoints::Trigger trigger>
  void add_watchpoint(Arguments arguments) {
    say(workspace_.breakpoints.add_watchpoint(scene_, arguments.text, arguments.format, trigger));
  }
  void remove_breakpoints(Arguments arguments);
  void choose_block(Arguments arguments);
  void choose_warp(Arguments arguments);
  void choose_lane(Arguments arguments);
  void choose_thread(Arguments arguments);
  void choose(Focus focus);
  void choose_frame(Arguments arguments);
  template <int direction>
  void move_frame(Arguments arguments) {
    move_frame_by(direction, arguments);
  }
  void move_frame_by(int direction, Arguments arguments);
  void print_value(Arguments arguments);
  void list(Arguments arguments);
  void disassemble(Arguments arguments);
  void backtrace(Arguments arguments);
  void info(Arguments arguments);
  void help(Arguments arguments);

  /// The latest finding that was stopped at.
  struct Found {
    sim::Finding finding;
    report::Diagnostic diagnostic;
    std::uint64_t tick = 0;
    std::size_t side = 0;  ///< The site that the focus was last put on.
  };

  Workspace& workspace_;
  Scene scene_;
  Timeline timeline_;
  std::optional<Found> found_;
  enum class Purpose : std::uint8_t {
    any_warp,
    focused_warp,
    side,
    origin
  } purpose_ = Purpose::any_warp;  ///< Of the motion.
  unsigned origin_lane_ = 0;
  bool is_moving_ = false;
  std::uint32_t next_listed_line_ = 0;
};

}  // namespace warpsim::debugger
