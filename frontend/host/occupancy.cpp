#include "frontend/host/occupancy.h"

#include "frontend/host/connection/connection.h"
#include "frontend/host/process.h"
#include "frontend/session/core/registers.h"

namespace warpsim::host {
namespace {

/// A multiprocessor divides its memory between the cache and shared memory in steps. It takes the least that gives the
/// share which the kernel prefers, and that holds one block.
unsigned carved_out_bytes(const sim::Hardware& gpu, int percent, std::uint64_t block_bytes) {
  const std::uint64_t wanted = std::max(std::uint64_t{gpu.shared_bytes_per_multiprocessor} * percent / 100,
                                        block_bytes + gpu.reserved_shared_bytes_per_block);
  for (const unsigned kib : {8, 16, 32, 64, 100, 132, 164, 196}) {
    if (kib * std::uint64_t{1024} >= wanted) return std::min(kib * 1024, gpu.shared_bytes_per_multiprocessor);
  }
  return gpu.shared_bytes_per_multiprocessor;
}

}  // namespace

unsigned registers_of(Context& context, Kernel& kernel) {
  if (!kernel.registers) kernel.registers = context.process.connection().count_registers(*kernel.image, kernel.index);
  constexpr unsigned harmless = 32;
  return *kernel.registers != 0 ? *kernel.registers : harmless;
}

unsigned largest_block_of(Context& context, Kernel& kernel) {
  return std::min(kernel.largest_block(), session::threads_that_fit(registers_of(context, kernel)));
}

unsigned occupancy_of(Context& context, Kernel& kernel, std::uint64_t threads, std::uint64_t dynamic_shared_bytes) {
  if (threads > sim::hardware::threads_per_block || dynamic_shared_bytes > kernel.dynamic_shared_limit) return 0;
  sim::Hardware gpu = context.process.hardware();
  const std::uint64_t shared_bytes = kernel.static_shared_bytes + dynamic_shared_bytes;
  if (kernel.shared_carveout >= 0)
    gpu.shared_bytes_per_multiprocessor = carved_out_bytes(gpu, kernel.shared_carveout, shared_bytes);
  gpu.threads_per_multiprocessor =
      std::min(gpu.threads_per_multiprocessor, session::threads_that_fit(registers_of(context, kernel)));
  return gpu.occupancy(threads, shared_bytes);
}

unsigned largest_cluster_of(const Kernel& kernel) {
  using namespace sim::hardware;
  const unsigned most = kernel.allows_large_clusters ? blocks_per_cluster : portable_blocks_per_cluster;
  return std::min(kernel.function().largest_cluster.value_or(most), most);
}

unsigned resident_clusters_of(Context& context, const KernelLaunch& launch) {
  Kernel& kernel = context.kernel(launch.function);
  const std::optional<sim::Dim3> shape =
      sim::cluster_of({.module = kernel.module, .kernel = kernel.index, .cluster = launch.cluster});
  const std::uint64_t blocks = shape ? shape->volume() : 0;
  require(blocks != 0 && blocks <= largest_cluster_of(kernel), "the kernel cannot have a cluster of that size",
          Error::invalid_cluster_size);
  return context.process.hardware().multiprocessors *
         occupancy_of(context, kernel, launch.block.volume(), launch.dynamic_shared_bytes) / blocks;
}

}  // namespace warpsim::host
