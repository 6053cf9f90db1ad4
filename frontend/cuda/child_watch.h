#pragma once

#include <csignal>
#include <optional>

#include "frontend/cuda/process.h"

namespace warpsim::cuda {

/// Starts a program and follows it through a descriptor that can be polled. While it lives, SIGINT, SIGTERM and
/// SIGHUP end the program rather than this process, which stays to report.
class ChildWatch {
 public:
  /// Throws isa::InputError.
  ChildWatch(const Command& command, const Environment& environment);
  /// Kills a program that still runs.
  ~ChildWatch();
  ChildWatch(const ChildWatch&) = delete;
  ChildWatch& operator=(const ChildWatch&) = delete;

  /// Readable when update() has something to do.
  int descriptor() const { return signals_.number(); }
  void update();
  /// As waitpid gives it, once the program has ended.
  std::optional<int> wait_status() const { return wait_status_; }

 private:
  Descriptor signals_;
  pid_t child_ = 0;
  sigset_t earlier_mask_{};
  std::optional<int> wait_status_;
};

}  // namespace warpsim::cuda
