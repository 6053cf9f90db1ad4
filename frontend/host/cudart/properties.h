#pragma once

#include <driver_types.h>
#include <cstdio>

#include "sim/hardware.h"

namespace warpsim::cudart {

constexpr std::size_t pitch_alignment = 512;

/// What older functions mean by a device's number.
inline cudaMemLocation location_of(int device) {
  return {device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice, device};
}

/// What tells one device from another.
struct DeviceFacts {
  const sim::Hardware* gpu = nullptr;
  unsigned compute_capability = 0;
  int number = 0, warp_size = 0;
  bool is_default = true;  ///< It is no real GPU: `--arch` has named none.
};

/// In the layout of CUDART_VERSION. What is zero is absent. Clocks, caches and textures are an H100's on every device.
inline cudaDeviceProp device_properties(const DeviceFacts& facts) {
  using namespace sim::hardware;
  const sim::Hardware& gpu = *facts.gpu;
  cudaDeviceProp device{
      .uuid = {{'w', 'a', 'r', 'p', 's', 'i', 'm', static_cast<char>(facts.number)}},
      .totalGlobalMem = gpu.memory_bytes,
      .sharedMemPerBlock = default_shared_bytes_per_block,
      .regsPerBlock = 65536,
      .warpSize = facts.warp_size,
      .memPitch = 0x7fffffff,
      .maxThreadsPerBlock = threads_per_block,
      .maxThreadsDim = {largest_block.x, largest_block.y, largest_block.z},
      .maxGridSize = {largest_grid.x, largest_grid.y, largest_grid.z},
      .totalConstMem = constant_bytes,
      .major = static_cast<int>(facts.compute_capability / 10),
      .minor = static_cast<int>(facts.compute_capability % 10),
      .textureAlignment = 512,
      .texturePitchAlignment = 32,
      .multiProcessorCount = static_cast<int>(gpu.multiprocessors),
      .canMapHostMemory = 1,
      .maxTexture1D = 131072,
      .maxTexture1DMipmap = 32768,
      .maxTexture2D = {131072, 65536},
      .maxTexture2DMipmap = {32768, 32768},
      .maxTexture2DLinear = {131072, 65000, 2097120},
      .maxTexture2DGather = {32768, 32768},
      .maxTexture3D = {16384, 16384, 16384},
      .maxTexture3DAlt = {8192, 8192, 32768},
      .maxTextureCubemap = 32768,
      .maxTexture1DLayered = {32768, 2048},
      .maxTexture2DLayered = {32768, 32768, 2048},
      .maxTextureCubemapLayered = {32768, 2046},
      .maxSurface1D = 32768,
      .maxSurface2D = {131072, 65536},
      .maxSurface3D = {16384, 16384, 16384},
      .maxSurface1DLayered = {32768, 2048},
      .maxSurface2DLayered = {32768, 32768, 2048},
      .maxSurfaceCubemap = 32768,
      .maxSurfaceCubemapLayered = {32768, 2046},
      .surfaceAlignment = 512,
      .concurrentKernels = 1,
      .pciBusID = facts.number + 1,
      .asyncEngineCount = 3,
      .unifiedAddressing = 1,
      .memoryBusWidth = 5120,
      .l2CacheSize = 50 << 20,
      .persistingL2CacheMaxSize = 30 << 20,
      .maxThreadsPerMultiProcessor = static_cast<int>(gpu.threads_per_multiprocessor),
      .streamPrioritiesSupported = 1,
      .globalL1CacheSupported = 1,
      .localL1CacheSupported = 1,
      .sharedMemPerMultiprocessor = gpu.shared_bytes_per_multiprocessor,
      .regsPerMultiprocessor = 65536,
      .managedMemory = 1,
      .concurrentManagedAccess = 1,
      .computePreemptionSupported = 1,
      .canUseHostPointerForRegisteredMem = 1,
      .cooperativeLaunch = 1,
      .sharedMemPerBlockOptin = gpu.shared_bytes_per_block,
      .maxBlocksPerMultiProcessor = static_cast<int>(gpu.blocks_per_multiprocessor),
      .accessPolicyMaxWindowSize = 128 << 20,
      .reservedSharedMemPerBlock = gpu.reserved_shared_bytes_per_block,
      .hostRegisterSupported = 1,
      .memoryPoolsSupported = 1,
      .clusterLaunch = facts.compute_capability >= 90 ? 1 : 0,
  };
  std::snprintf(device.name, sizeof device.name, "warpsim%s%s", facts.is_default ? "" : " ",
                facts.is_default ? "" : gpu.name.c_str());
#if CUDART_VERSION < 13000
  device.clockRate = 1'980'000;
  device.memoryClockRate = 2'619'000;
  device.deviceOverlap = 1;
  device.maxTexture1DLinear = 1 << 30;
  device.singleToDoublePrecisionPerfRatio = 2;
#endif
  return device;
}

}  // namespace warpsim::cudart

/// For the libraries that lay these facts out as their version of CUDA does.
extern "C" [[gnu::visibility("default")]] cudaError_t __warpsimGetDeviceFacts(warpsim::cudart::DeviceFacts* facts,
                                                                              int device);
