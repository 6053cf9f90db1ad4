#include "frontend/host/textures/driver_descriptions.h"

namespace warpsim::textures {
namespace {

/// The CU_TRSF_ flags.
constexpr unsigned as_integers = 0x01, normalised_coordinates = 0x02, srgb = 0x10, plain_trilinear = 0x20,
                   seamless = 0x40;

}  // namespace

cudaResourceDesc for_runtime(const DriverResource& resource) {
  cudaResourceDesc result{resource.type};
  const auto format = [&] { return description_of(format_of(resource.format)); };
  if (resource.type == cudaResourceTypeLinear) {
    result.res.linear = {resource.texels, format(), resource.width};
  } else if (resource.type == cudaResourceTypePitch2D) {
    result.res.pitch2D = {resource.texels, format(), resource.width, resource.height, resource.pitch};
  } else if (resource.type == cudaResourceTypeMipmappedArray) {
    result.res.mipmap = {static_cast<cudaMipmappedArray_t>(resource.texels)};
  } else {
    result.res.array = {static_cast<cudaArray_t>(resource.texels)};
  }
  return result;
}

DriverResource for_driver(const cudaResourceDesc& resource) {
  const auto& linear = resource.res.linear;
  const auto& pitched = resource.res.pitch2D;
  switch (resource.resType) {
    case cudaResourceTypeLinear:
      return {resource.resType, linear.devPtr, driver_format_of(format_of(linear.desc)), linear.sizeInBytes};
    case cudaResourceTypePitch2D:
      return {resource.resType, pitched.devPtr, driver_format_of(format_of(pitched.desc)),
              pitched.width,    pitched.height, pitched.pitchInBytes};
    case cudaResourceTypeMipmappedArray:
      return {resource.resType, resource.res.mipmap.mipmap};
    default:
      return {resource.resType, resource.res.array.array};
  }
}

cudaTextureDesc for_runtime(const DriverSampling& sampling) {
  host::require_flags(sampling.flags, as_integers | normalised_coordinates | srgb | plain_trilinear | seamless);
  const auto has = [&](unsigned flag) { return (sampling.flags & flag) != 0 ? 1 : 0; };
  cudaTextureDesc result{.filterMode = sampling.filter,
                         .readMode = has(as_integers) != 0 ? cudaReadModeElementType : cudaReadModeNormalizedFloat,
                         .sRGB = has(srgb),
                         .normalizedCoords = has(normalised_coordinates),
                         .maxAnisotropy = sampling.anisotropy,
                         .mipmapFilterMode = sampling.level_filter,
                         .mipmapLevelBias = sampling.level_bias,
                         .minMipmapLevelClamp = sampling.lowest_level,
                         .maxMipmapLevelClamp = sampling.highest_level,
                         .disableTrilinearOptimization = has(plain_trilinear),
                         .seamlessCubemap = has(seamless)};
  std::ranges::copy(sampling.address_modes, result.addressMode);
  std::ranges::copy(sampling.border, result.borderColor);
  return result;
}

DriverSampling for_driver(const cudaTextureDesc& sampling) {
  const auto flag_if = [](bool is_set, unsigned flag) { return is_set ? flag : 0; };
  return {.address_modes = std::to_array(sampling.addressMode),
          .filter = sampling.filterMode,
          .flags = flag_if(sampling.readMode == cudaReadModeElementType, as_integers) |
                   flag_if(sampling.normalizedCoords != 0, normalised_coordinates) | flag_if(sampling.sRGB != 0, srgb) |
                   flag_if(sampling.disableTrilinearOptimization != 0, plain_trilinear) |
                   flag_if(sampling.seamlessCubemap != 0, seamless),
          .anisotropy = sampling.maxAnisotropy,
          .level_filter = sampling.mipmapFilterMode,
          .level_bias = sampling.mipmapLevelBias,
          .lowest_level = sampling.minMipmapLevelClamp,
          .highest_level = sampling.maxMipmapLevelClamp,
          .border = std::to_array(sampling.borderColor)};
}

}  // namespace warpsim::textures
