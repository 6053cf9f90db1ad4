#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/report/diagnostic.h"
#include "sim/device.h"

namespace warpsim::debugger {

struct Workspace;

/// A name and an element type for some device memory.
struct Buffer {
  std::string name;
  isa::Type type = isa::Type::u32;
  sim::Address address = 0;
  std::uint64_t count = 0;
};

/// One launch to debug.
struct Target {
  sim::Launch launch;  ///< Its `module` is not used.
  /// Its `print` gets each printf once. Setting `progress->interrupt` stops at the prompt, which clears it.
  sim::Options options;
  report::LaunchContext context;
  /// Puts memory back as it was before the launch, and launches with these options. Exceptions must pass through.
  std::function<sim::LaunchResult(const sim::Options&)> run_from_start;
  /// Optional: without, pointer arguments are known as `arg0`, `arg1` and so on, and by their allocations' labels.
  std::vector<Buffer> buffers;
};

struct Settings {
  std::vector<std::string> command_files;  ///< Run first, in order.
  bool batch = false;                      ///< Quit after them, instead of reading standard input.
  /// A program goes on after the launch: `continue` at its end returns from debug(), instead of staying there.
  bool more_launches = false;
  std::function<void(std::string_view)> write;  ///< Default: standard output.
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
