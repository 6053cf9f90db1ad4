#pragma once

#include <unistd.h>
#include <csignal>
#include <optional>

#include "frontend/support/interrupt.h"
#include "sim/default_arithmetic.h"

namespace warpsim::host {

/// Borrows the program's thread for a launch. Meanwhile a signal that would end the program interrupts the launch,
/// so that it can still be reported. The program gets that signal afterwards.
class LaunchScope {
 public:
  LaunchScope(sim::Progress& watched, bool is_debugged) : progress(watched) { guard_.emplace(progress, is_debugged); }
  ~LaunchScope() {
    guard_.reset();
    if (progress.interrupt) kill(getpid(), support::InterruptGuard::exit_status() - 128);
  }

  sim::Progress& progress;

 private:
  DefaultArithmetic arithmetic_;
  std::optional<support::InterruptGuard> guard_;
};

}  // namespace warpsim::host
