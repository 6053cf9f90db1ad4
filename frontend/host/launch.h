#pragma once

#include "frontend/host/context.h"
#include "frontend/host/operation.h"

namespace warpsim::host {

/// Copies a kernel's arguments: from a pointer to each or, as the driver API allows, from one buffer named in `extra`.
std::vector<std::vector<std::byte>> arguments_of(const Kernel& kernel, void* const* pointers,
                                                 void* const* extra = nullptr);

/// Throws CallFailure if a GPU would refuse it.
void check_launch(Context& context, const KernelLaunch& launch);
/// Runs the kernel, and then all that it has queued from device code.
void run_launch(Context& context, const KernelLaunch& launch, const StackFinder& stack);

}  // namespace warpsim::host
