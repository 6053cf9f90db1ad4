#pragma once

#include <array>
#include <csignal>
#include <optional>

#include "sim/launch.h"

namespace warpsim::support {

/// While it lives, Ctrl-C, SIGTERM and SIGHUP set Progress::interrupt where they would have ended the process. One that
/// is ignored or handled stays so. If the launch does not stop within two seconds, another signal ends the process.
class InterruptGuard {
 public:
  /// A debugger `takes_ctrl_c` even from a program that ignores or handles it.
  explicit InterruptGuard(sim::Progress& progress, bool takes_ctrl_c = false);
  ~InterruptGuard();
  InterruptGuard(const InterruptGuard&) = delete;
  InterruptGuard& operator=(const InterruptGuard&) = delete;

  /// What a shell reports for the last signal that was caught: 130 for Ctrl-C.
  static int exit_status();

 private:
  static constexpr std::array signals{SIGINT, SIGTERM, SIGHUP};

  sim::Progress* outer_;
  std::array<std::optional<struct sigaction>, signals.size()> replaced_{};
};

}  // namespace warpsim::support
