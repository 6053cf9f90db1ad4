#pragma once

#include "frontend/host/activity.h"
#include "frontend/host/context.h"
#include "frontend/host/operation.h"

namespace warpsim::host {

/// Copies a kernel's arguments: from a pointer to each or, as the driver API allows, from one buffer named in `extra`.
std::vector<std::vector<std::byte>> arguments_of(const Kernel& kernel, void* const* pointers,
                                                 void* const* extra = nullptr);

/// A whole launch call. `describe` gives the launch and its stream; it may throw CallFailure too. With `is_returned`, a
/// refusal is the result of a call.
void submit_launch(Context& context, const void* function,
                   const std::function<std::pair<KernelLaunch, Handle>()>& describe, const StackFinder& stack,
                   bool is_returned);

/// Throws CallFailure if a GPU would refuse it.
void check_launch(Context& context, const KernelLaunch& launch);
/// Runs the kernel, and then all that it has queued from device code. Returns its number as an item.
std::uint64_t run_launch(Context& context, const KernelLaunch& launch, const Turn& turn);

}  // namespace warpsim::host
