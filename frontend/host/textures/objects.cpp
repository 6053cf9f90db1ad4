#include "frontend/host/textures/objects.h"

#include "frontend/host/process.h"
#include "frontend/host/textures/resources.h"

namespace warpsim::textures {
namespace {

using host::Error;
using host::require;

void check_suitability(const cudaTextureDesc& sampling, const Resource& resource) {
  const sim::TexelFormat& format = resource.image.format;
  const bool is_real = format.number == sim::TexelFormat::Number::real;
  const bool normalises = sampling.readMode == cudaReadModeNormalizedFloat;
  require(!normalises || (!is_real && format.channel_bytes < 4),
          "only integers of 8 or 16 bits can be read as normalised floats", Error::invalid_norm_setting);
  require(normalises || !resource.is_normalised, "a normalised format needs cudaReadModeNormalizedFloat",
          Error::invalid_norm_setting);
  require(sampling.filterMode != cudaFilterModeLinear || is_real || normalises,
          "integers can be filtered only if they are read as normalised floats", Error::invalid_filter_setting);
}

bool is_linear(cudaTextureFilterMode filter) {
  require(filter == cudaFilterModePoint || filter == cudaFilterModeLinear, "there is no such filter mode");
  return filter == cudaFilterModeLinear;
}

sim::Sampler sampler_of(const Texture& texture, const Resource& resource) {
  const cudaTextureDesc& sampling = texture.sampling;
  const bool is_mipmapped = texture.resource.resType == cudaResourceTypeMipmappedArray;
  sim::Sampler sampler{.normalised_coordinates = sampling.normalizedCoords != 0 || is_mipmapped,
                       .blends_texels = is_linear(sampling.filterMode),
                       .blends_levels = is_mipmapped && is_linear(sampling.mipmapFilterMode),
                       .normalised_values = sampling.readMode != cudaReadModeElementType || resource.is_normalised,
                       .is_srgb = sampling.sRGB != 0,
                       .is_seamless = sampling.seamlessCubemap != 0,
                       .is_anisotropic = sampling.maxAnisotropy > 1,
                       .level_bias = sampling.mipmapLevelBias,
                       .lowest_level = sampling.minMipmapLevelClamp,
                       .highest_level = sampling.maxMipmapLevelClamp,
                       .border = std::to_array(sampling.borderColor)};
  for (std::size_t axis = 0; axis < sampler.address_modes.size(); ++axis) {
    const cudaTextureAddressMode mode = sampling.addressMode[axis];
    require(mode >= cudaAddressModeWrap && mode <= cudaAddressModeBorder, "there is no such address mode");
    sampler.address_modes[axis] = static_cast<sim::Sampler::AddressMode>(mode);
  }
  return sampler;
}

/// Puts the object where kernels find it, for as long as the host's record of it lasts.
template <class Record>
sim::Address publish(host::Context& context, const sim::TextureObject& object, const Record& record) {
  sim::Device& device = context.process.simulator;
  const sim::Address handle = device.allocate(sizeof object, Record::noun);
  device.write(handle, std::as_bytes(std::span(&object, 1)));
  const auto withdraw = [&device, handle](const Record* gone) {
    delete gone;
    device.free(handle);
  };
  context.objects().add_as(host::pointer_to(handle), std::shared_ptr<Record>(new Record(record), withdraw), &context);
  return handle;
}

}  // namespace

sim::Address create_texture(host::Context& context, const Texture& texture, Unsuitable settings) {
  const Resource resource = resource_of(context, texture.resource, texture.view ? &*texture.view : nullptr);
  if (settings == Unsuitable::refused) check_suitability(texture.sampling, resource);
  return publish(context, {sim::TextureObject::Kind::texture, resource.image, sampler_of(texture, resource)}, texture);
}

sim::Address create_surface(host::Context& context, const Surface& surface) {
  require(surface.resource.resType == cudaResourceTypeArray, "a surface needs an array");
  return publish(context, {sim::TextureObject::Kind::surface, resource_of(context, surface.resource, nullptr).image},
                 surface);
}

}  // namespace warpsim::textures
