#pragma once

#include <functional>

#include "frontend/host/context.h"

namespace warpsim::host {

/// A launch as a program asks for it.
struct LaunchCall {
  const void* stub = nullptr;  ///< As the kernel was registered.
  sim::Dim3 grid, block;
  std::size_t dynamic_shared_bytes = 0;
  Handle stream = nullptr;
  void** arguments = nullptr;  ///< A pointer to each.
  bool cooperative = false;
  std::function<CallStack()> stack = current_call_stack;  ///< The calls that lead to it.
};

/// Runs the kernel to its end. A GPU would still be running it, so a fault is the result of later calls and not of
/// this.
void launch(Context& context, const LaunchCall& call);

/// How many such blocks of a kernel one multiprocessor holds.
unsigned occupancy_of(const sim::Hardware& gpu, const Kernel& kernel, std::uint64_t threads,
                      std::uint64_t dynamic_shared_bytes);

}  // namespace warpsim::host
