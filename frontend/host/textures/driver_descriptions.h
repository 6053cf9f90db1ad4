#pragma once

#include "frontend/host/textures/formats.h"

// The layouts of the driver API's descriptions, and their counterparts in the runtime's. A view is the same in both.
namespace warpsim::textures {

/// CUDA_ARRAY_DESCRIPTOR
struct DriverPlane {
  std::size_t width, height;
  DriverFormat format;
};

/// CUDA_ARRAY3D_DESCRIPTOR
struct DriverArray {
  std::array<std::size_t, 3> size;
  DriverFormat format;
  unsigned flags;
};

/// CUDA_RESOURCE_DESC, with its union as the longest member: the others are the starts of that.
struct DriverResource {
  cudaResourceType type;
  void* texels;  ///< A pointer, or an array's handle.
  DriverFormat format;
  std::size_t width;  ///< Of linear memory, in bytes.
  std::size_t height, pitch;
};

/// CUDA_TEXTURE_DESC
struct DriverSampling {
  std::array<cudaTextureAddressMode, 3> address_modes;
  cudaTextureFilterMode filter;
  unsigned flags, anisotropy;
  cudaTextureFilterMode level_filter;
  float level_bias, lowest_level, highest_level;
  std::array<float, 4> border;
};

cudaResourceDesc for_runtime(const DriverResource& resource);
cudaTextureDesc for_runtime(const DriverSampling& sampling);
DriverResource for_driver(const cudaResourceDesc& resource);
DriverSampling for_driver(const cudaTextureDesc& sampling);

}  // namespace warpsim::textures
