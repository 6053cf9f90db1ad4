#pragma once

#include <array>
#include <memory>
#include <string_view>

#include "frontend/support/process.h"
#include "sim/stats.h"

namespace warpsim::session {

/// A page that a process shares with warpsim. A message would take longer than an empty launch does, so launches with
/// nothing to report are only counted here. It can still be read after the process has crashed.
struct Scoreboard {
  using Mapping = std::unique_ptr<Scoreboard, void (*)(Scoreboard*)>;

  /// A file that holds an empty one.
  static support::Descriptor create();
  /// Throws std::system_error.
  static Mapping map(const support::Descriptor& file);

  void begin_launch(std::string_view kernel) {
    running_kernel[kernel.copy(running_kernel.data(), running_kernel.size() - 1)] = '\0';
  }
  void end_launch() { running_kernel[0] = '\0'; }
  void count(const sim::Stats& stats);
  sim::Stats stats() const { return {seconds, flow, max_stack_depth}; }

  std::uint64_t launches;
  double seconds;
  sim::FlowCounts flow;
  std::uint32_t max_stack_depth;
  bool shares_stderr;  ///< The process's standard error was warpsim's own when it last had findings.
  std::array<char, 4000> running_kernel;
};

/// Tells apart the files that standard error may be.
std::string identity_of_stderr();

}  // namespace warpsim::session
