#pragma once

#include <map>

#include "frontend/host/context.h"

namespace warpsim::host {

struct HostThread;

/// The launches that CUDA has refused, until the program shows that it knows.
class RefusedLaunches {
 public:
  /// With `is_returned`, the error was the result of a call, which the program may have looked at.
  void add(const HostThread& thread, const CallStack& stack, std::string kernel, std::string cause, bool is_returned);
  /// A launch has been accepted. That is taken to show that the program has dealt with an error that was returned.
  void note_success();
  void report(Process& process);

 private:
  struct Refusal {
    const HostThread* thread;
    std::uint64_t errors_read;  ///< By that thread, at the time.
    std::string kernel, cause;
    bool is_returned;
    std::uint64_t count = 1;

    bool is_unread() const;
  };

  std::map<CallStack, Refusal> refusals_;
};

/// With `--check leak`: the device and managed memory that a context still has.
void report_leaks(Context& context, bool at_reset);

/// All that is left to do when a process ends.
void end_process(Process& process);

}  // namespace warpsim::host
