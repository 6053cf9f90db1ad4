#pragma once

#include <array>
#include <csignal>

#include "sim/launch.h"

namespace warpsim::cli {

/// While it lives, Ctrl-C, SIGTERM and SIGHUP set Progress::interrupt. If the launch then does not stop within two
/// seconds, another signal ends the process.
class InterruptGuard {
 public:
  explicit InterruptGuard(sim::Progress& progress);
  ~InterruptGuard();
  InterruptGuard(const InterruptGuard&) = delete;
  InterruptGuard& operator=(const InterruptGuard&) = delete;

  /// What a shell reports for the last signal that was caught: 130 for Ctrl-C.
  static int exit_status();

 private:
  static constexpr std::array signals{SIGINT, SIGTERM, SIGHUP};

  sim::Progress* outer_;
  std::array<struct sigaction, signals.size()> previous_{};
};

}  // namespace warpsim::cli
