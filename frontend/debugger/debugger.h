#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/debugger/model/target.h"

namespace warpsim::debugger {

struct Workspace;

/// Carries messages of the Debug Adapter Protocol.
struct EditorLink {
  std::function<void(std::string_view)> send;
  std::function<std::optional<std::string>()> receive;  ///< None once the editor has gone.
};

struct Settings {
  std::vector<std::string> command_files;  ///< Run first, in order.
  bool batch = false;                      ///< Quit after them, instead of reading standard input.
  /// A program goes on after the launch: `continue` at its end returns from debug(), instead of staying there.
  bool more_launches = false;
  std::function<void(std::string_view)> write;  ///< Default: standard output.
  std::optional<EditorLink> editor{};           ///< With one, it takes the place of the prompt.
};

/// The interactive debugger. It stops before the first instruction of the first launch, and keeps its breakpoints
/// from one launch to the next.
class Debugger {
 public:
  /// Throws isa::InputError if a command file cannot be read.
  explicit Debugger(const Settings& settings);
  ~Debugger();
  Debugger(const Debugger&) = delete;
  Debugger& operator=(const Debugger&) = delete;

  /// Returns when the launch has run to its end for the last time. If the user quits before that, the result is
  /// End::interrupted, with the findings met so far.
  sim::LaunchResult debug(const Target& target);

  /// Makes the next launch stop at its start, as after a finding between launches.
  void stop_at_next_launch();

  /// The user typed `quit`, or the commands ran out.
  bool has_quit() const;
  /// A command from a file or a pipe was wrong.
  bool script_failed() const;

 private:
  std::unique_ptr<Workspace> workspace_;
};

}  // namespace warpsim::debugger
