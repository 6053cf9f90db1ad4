#pragma once

#include <chrono>
#include <csignal>
#include <optional>

#include "frontend/support/process.h"

namespace warpsim::support {

/// Starts a program and follows it through a descriptor that can be polled. While it lives, SIGINT, SIGTERM and
/// SIGHUP go to the program rather than this process, which stays to report. Once such a signal has ended the program,
/// the processes that it leaves behind get the signal too, and are killed if they do not end soon.
///
/// Nothing can be done in a process that gets SIGKILL, so the first ChildWatch forks. The caller goes on in the child.
/// The parent only passes signals down and the exit status up. If either is killed, the other kills the program.
class ChildWatch {
 public:
  /// Makes that fork now. No other thread may be running.
  static void fork_once();
  /// Whether such a signal has come while any program was watched.
  static bool was_told_to_stop() { return was_told_to_stop_; }

  /// Calls fork_once. Throws isa::InputError.
  ChildWatch(const Command& command, const Environment& environment);
  /// Kills a program that still runs, with all that it has started.
  ~ChildWatch();
  ChildWatch(const ChildWatch&) = delete;
  ChildWatch& operator=(const ChildWatch&) = delete;

  /// Readable when update() has something to do.
  int descriptor() const { return signals_.number(); }
  /// For poll: the milliseconds after which update() is due in any case, or -1.
  int timeout() const;
  void update();
  /// Whether the program has ended, and nothing that it has left is waited for.
  bool is_over() const { return wait_status_ && !deadline_; }
  /// As waitpid gives it, once the program has ended.
  std::optional<int> wait_status() const { return wait_status_; }

 private:
  using Clock = std::chrono::steady_clock;

  void take_signals();
  /// False if this process has no child left.
  bool reap();

  static inline pid_t parent_ = 0;
  static inline bool was_told_to_stop_ = false;

  Descriptor signals_;
  pid_t child_ = 0;
  sigset_t earlier_mask_{};
  std::optional<int> wait_status_;
  std::optional<int> stop_signal_;             ///< Until those that the program leaves behind have had it.
  std::optional<Clock::time_point> deadline_;  ///< For them to end.
};

}  // namespace warpsim::support
