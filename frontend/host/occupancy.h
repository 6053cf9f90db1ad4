#pragma once

#include "frontend/host/context.h"
#include "frontend/host/operation.h"

namespace warpsim::host {

/// Of each thread. PTX does not fix that, so unless ptxas can be asked it is the most that never limits a launch.
unsigned registers_of(Context& context, Kernel& kernel);
/// As the kernel's bounds and registers allow.
unsigned largest_block_of(Context& context, Kernel& kernel);
/// How many such blocks one multiprocessor holds.
unsigned occupancy_of(Context& context, Kernel& kernel, std::uint64_t threads, std::uint64_t dynamic_shared_bytes);
/// In blocks, as the kernel's bounds and attributes allow.
unsigned largest_cluster_of(const Kernel& kernel);
/// How many of a launch's clusters the device holds at once.
unsigned resident_clusters_of(Context& context, const KernelLaunch& launch);

}  // namespace warpsim::host
