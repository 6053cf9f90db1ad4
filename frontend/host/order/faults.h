#pragma once

#include <cstdint>

#include "frontend/host/base/call_sites.h"

namespace warpsim::host {

/// An access by some thread of the process to a protected page.
struct Fault {
  std::uintptr_t address;
  bool is_write;  ///< Where the processor does not tell, it is false.
  void* instruction;

  /// The instruction, and the calls that led to it.
  CallStack stack() const;
};

class FaultHandler {
 public:
  enum class Answer : std::uint8_t {
    not_ours,  ///< The program's own handler gets it.
    retry,
    step,  ///< Retry the instruction, and then call `after_step` on the same thread.
  };

  virtual ~FaultHandler() = default;
  virtual Answer on_fault(const Fault& fault) = 0;
  virtual void after_step() = 0;
};

/// Whether a thread can be stopped after one instruction.
#ifdef __x86_64__
constexpr bool can_step = true;
#else
constexpr bool can_step = false;
#endif

/// Puts `handler` in front of the program's own, again if the program has replaced it. False if this thread blocks the
/// signals, so that a fault would end the process.
bool catch_faults(FaultHandler& handler);

}  // namespace warpsim::host
