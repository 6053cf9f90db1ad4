#pragma once

#include <string>
#include <vector>

#include "frontend/debugger/debugger.h"
#include "frontend/trace/recorder.h"

namespace warpsim::session {

/// Who follows a launch.
struct Audience {
  std::vector<trace::Recorder*> recorders{};
  debugger::Debugger* debugger = nullptr;   ///< With one, nothing is recorded.
  std::vector<debugger::Buffer> buffers{};  ///< By the names that the debugger is to know.
  std::string remark{};                     ///< In front of the kernel's name, beside the progress bar.
  /// Gathers the kernel's printf, which is then written only when there is much of it.
  std::string* held_output = nullptr;
  bool shares_memory = false;  ///< As in debugger::Target.
};

/// Runs a launch for a person: under the debugger, or with a progress bar and recorders. Unless `options` say
/// otherwise, the kernel's printf goes to standard output, and Ctrl-C interrupts the launch.
sim::LaunchResult launch_for(const Audience& audience, sim::Device& device, const sim::Launch& launch,
                             sim::Options options, const report::LaunchContext& context);

/// If the launch was interrupted, says on standard error where each warp was.
void show_running_warps(const sim::LaunchResult& result, const sim::Launch& launch,
                        const report::LaunchContext& context);

/// Writes findings to standard error.
void show(const std::vector<report::Diagnostic>& diagnostics);

}  // namespace warpsim::session
