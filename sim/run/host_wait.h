#pragma once

#include <chrono>
#include <memory>
#include <optional>

#include "sim/block/monitor.h"

namespace warpsim::sim {

/// Whether a loop reads memory that the host can change while the kernel runs.
enum class HostPoll : std::uint8_t {
  none,
  unlikely,  ///< It does, but by a plain load, or by a lock's or flag's atomics at a scope that leaves the host out.
  likely,
};

HostPoll host_poll_of(const Access& access);

/// Calls Launch::on_host_poll.
std::unique_ptr<Monitor> make_poll_watch(const Launch& launch);

/// Gives the host its time, when all blocks spin and some poll its memory.
class HostWait {
 public:
  explicit HostWait(const Options& options) : options_(options) {}

  /// Waits a moment, and gives the nanoseconds that have really passed since it last did. None if the blocks do not
  /// wait for the host, or if that is unlikely and the host has had its chance.
  std::optional<std::uint64_t> wait(HostPoll poll);
  /// Some block has moved on.
  void end();

 private:
  using Clock = std::chrono::steady_clock;

  void tell_progress(bool waits) const;

  const Options& options_;
  std::optional<Clock::time_point> start_;
  Clock::time_point last_;
};

}  // namespace warpsim::sim
