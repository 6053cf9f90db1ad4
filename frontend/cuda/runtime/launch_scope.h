#pragma once

#include <cfenv>
#include <optional>

#include "frontend/cli/interrupt.h"

namespace warpsim::cuda {

/// Borrows the program's thread for a launch. Meanwhile arithmetic is IEEE's whatever modes the program has set, and
/// a signal to stop interrupts the launch, so that it can still be reported. The program gets that signal afterwards.
class LaunchScope {
 public:
  LaunchScope() {
    std::fegetenv(&floating_point_);
    std::fesetenv(FE_DFL_ENV);
    guard_.emplace(progress);
  }
  ~LaunchScope() {
    guard_.reset();
    std::fesetenv(&floating_point_);
    if (progress.interrupt) std::raise(cli::InterruptGuard::exit_status() - 128);
  }

  sim::Progress progress;

 private:
  std::fenv_t floating_point_{};
  std::optional<cli::InterruptGuard> guard_;
};

}  // namespace warpsim::cuda
