#pragma once

#include <functional>
#include <vector>

#include "frontend/report/report.h"
#include "sim/device.h"

namespace warpsim::session {

/// Launches from the state that memory had before the first time.
using Replay = std::function<sim::LaunchResult(const sim::Options&)>;
/// Runs a launch as often as it likes, as a debugger does to go backwards, and gives the result that counts.
using Steering = std::function<sim::LaunchResult(const Replay&)>;

/// The one way to the simulator, for the command line, the debugger, whole programs and the library.
/// With `steer`, that chooses the options of each run in place of `options`.
sim::LaunchResult launch(sim::Device& device, const sim::Launch& launch, const sim::Options& options,
                         const Steering& steer = {});

struct Telling {
  const report::LaunchContext& context;
  const sim::Launch& launch;
  /// For who knows more than report::describe does. May be empty.
  std::function<report::Diagnostic(const sim::Finding&)> word{};
  /// Another run of a launch that the report has: it adds only findings that are new, and no counts.
  bool is_rerun = false;
  /// Whether a finding is only to be counted as suppressed. May be empty.
  std::function<bool(const sim::Finding&)> is_excused{};
};

/// Words a launch's findings and adds them to `report`, which suppresses some. Returns those to show, each with its
/// consequences folded under it.
std::vector<report::Diagnostic> tell(report::Report& report, const sim::LaunchResult& result, const Telling& telling);

}  // namespace warpsim::session
