#pragma once

#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include "frontend/report/diagnostic.h"
#include "sim/device.h"

namespace warpsim::debugger {

/// A command cannot be carried out. The session goes on.
class CommandError : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A name and an element type for some device memory.
struct Buffer {
  std::string name;
  isa::Type type = isa::Type::u32;
  sim::Address address = 0;
  std::uint64_t count = 0;
};

/// One launch to debug.
struct Target {
  sim::Launch launch;  ///< Its `module` is not used.
  /// Its `print` gets each printf once. Setting `progress->interrupt` stops at the prompt, which clears it.
  sim::Options options;
  report::LaunchContext context;
  /// Puts memory back as it was before the launch, and launches with these options. Exceptions must pass through.
  std::function<sim::LaunchResult(const sim::Options&)> run_from_start;
  /// Optional: without, pointer arguments are known as `arg0`, `arg1` and so on, and by their allocations' labels.
  std::vector<Buffer> buffers;
  /// A copy of the process would write to the same memory, so there can be no checkpoints.
  bool shares_memory = false;
};

}  // namespace warpsim::debugger
