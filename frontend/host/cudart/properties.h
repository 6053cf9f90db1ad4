#pragma once

#include <driver_types.h>

#include "sim/hardware.h"

namespace warpsim::cudart {

constexpr std::size_t pitch_alignment = 512;

/// An H100's limits with sm_80's instructions, in the layout of CUDART_VERSION. What is zero is absent, as textures
/// are.
inline cudaDeviceProp device_properties(int warp_size) {
  using namespace sim::hardware;
  cudaDeviceProp device{
      .name = "warpsim",
      .totalGlobalMem = sim::Hardware{}.memory_bytes,
      .sharedMemPerBlock = default_shared_bytes_per_block,
      .regsPerBlock = 65536,
      .warpSize = warp_size,
      .memPitch = 0x7fffffff,
      .maxThreadsPerBlock = threads_per_block,
      .maxThreadsDim = {largest_block.x, largest_block.y, largest_block.z},
      .maxGridSize = {largest_grid.x, largest_grid.y, largest_grid.z},
      .totalConstMem = constant_bytes,
      .major = 8,
      .minor = 0,
      .textureAlignment = 512,
      .texturePitchAlignment = 32,
      .multiProcessorCount = multiprocessors,
      .canMapHostMemory = 1,
      .asyncEngineCount = 1,
      .unifiedAddressing = 1,
      .memoryBusWidth = 5120,
      .l2CacheSize = 50 << 20,
      .maxThreadsPerMultiProcessor = threads_per_multiprocessor,
      .streamPrioritiesSupported = 1,
      .globalL1CacheSupported = 1,
      .localL1CacheSupported = 1,
      .sharedMemPerMultiprocessor = shared_bytes_per_multiprocessor,
      .regsPerMultiprocessor = 65536,
      .managedMemory = 1,
      .concurrentManagedAccess = 1,
      .computePreemptionSupported = 1,
      .canUseHostPointerForRegisteredMem = 1,
      .cooperativeLaunch = 1,
      .sharedMemPerBlockOptin = shared_bytes_per_block,
      .maxBlocksPerMultiProcessor = blocks_per_multiprocessor,
      .reservedSharedMemPerBlock = reserved_shared_bytes_per_block,
      .hostRegisterSupported = 1,
      .memoryPoolsSupported = 1,
  };
#if CUDART_VERSION < 13000
  device.clockRate = 1'980'000;
  device.memoryClockRate = 2'619'000;
  device.deviceOverlap = 1;
  device.singleToDoublePrecisionPerfRatio = 2;
#endif
  return device;
}

}  // namespace warpsim::cudart
