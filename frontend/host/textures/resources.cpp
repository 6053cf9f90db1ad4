#include "frontend/host/textures/resources.h"

#include "frontend/host/textures/arrays.h"
#include "frontend/host/textures/formats.h"

namespace warpsim::textures {
namespace {

using host::require;
using Shape = sim::Image::Shape;

/// A GPU does not ask whether the texels fit in their allocation. A fetch from beyond it is a finding.
Resource in_memory(host::Context& context, const void* start, const host::ArrayFormat& format, Shape shape,
                   host::Extent texels, std::size_t pitch) {
  constexpr std::size_t alignment = 512;
  require(context.memory().is_reachable(start), "the pointer is not to memory that the device can reach");
  // On a GPU whatever CUDA allocates starts at such a multiple, which managed and pinned memory here need not.
  const host::Block* const block = context.memory().block_at(start);
  const sim::Address origin = block != nullptr && block->kind != host::MemoryKind::registered ? block->start : 0;
  require((host::address_of(start) - origin) % alignment == 0, "the pointer is not a multiple of 512 bytes");
  // An empty plane is accepted, and has nothing to read.
  sim::Image image{.shape = Shape::buffer, .format = format.texel, .size = {0, 1, 1}};
  if (!texels.is_empty()) {
    image.shape = shape;
    image.size = {static_cast<std::uint32_t>(texels.width), static_cast<std::uint32_t>(texels.height), 1};
  }
  image.levels[0] = {host::address_of(start), static_cast<std::uint32_t>(pitch)};
  return {image, format.is_normalised};
}

Resource linear_resource(host::Context& context, const cudaResourceDesc& description) {
  const auto& [start, channels, bytes] = description.res.linear;
  const host::ArrayFormat format = format_of(channels);
  require(bytes / format.texel.bytes() <= most_linear_texels, "linear memory has at most 2^30 texels");
  return in_memory(context, start, format, Shape::buffer, {bytes / format.texel.bytes()}, 0);
}

Resource pitched_resource(host::Context& context, const cudaResourceDesc& description) {
  constexpr std::size_t pitch_alignment = 32, widest = 131072, highest = 65000, largest_pitch = 2097120;
  const auto& [start, channels, width, height, pitch] = description.res.pitch2D;
  const host::ArrayFormat format = format_of(channels);
  require(pitch % pitch_alignment == 0, "the pitch is not a multiple of 32 bytes");
  require(width <= widest && height <= highest && pitch <= largest_pitch,
          "pitched memory has at most 131072 x 65000 texels, and a pitch of 2097120 bytes");
  return in_memory(context, start, format, Shape::plane, {width, height}, pitch);
}

void keep_levels(sim::Image& image, unsigned first, unsigned last) {
  require(first <= last && last < image.level_count, "the array lacks the view's levels");
  image.size = {image.size_at(first, 0), image.size_at(first, 1), image.size_at(first, 2)};
  image.level_count = last - first + 1;
  std::shift_left(image.levels.begin(), image.levels.end(), first);
}

void keep_layers(sim::Image& image, unsigned first, unsigned last) {
  require(first <= last && first < image.layers() && (image.is_layered || last == 0),
          "the array lacks the view's layers");
  if (!image.is_layered) return;
  const std::uint32_t slices = image.size[2] / image.layers();
  image.size[2] = (std::min(last, image.layers() - 1) - first + 1) * slices;
  for (unsigned level = 0; level < image.level_count; ++level)
    image.levels[level].texels += std::uint64_t{first} * slices * image.size_at(level, 1) * image.levels[level].pitch;
}

Resource array_resource(host::Context& context, const std::vector<host::Handle>& levels,
                        const cudaResourceViewDesc* view) {
  sim::Image image = image_of(context, levels);
  const host::ArrayShape& shape = context.objects().get<host::Array>(levels.front()).shape;
  if (view == nullptr) return {image, shape.format.is_normalised};
  image.format = format_of(view->format).texel;
  require(image.format.bytes() == shape.format.texel.bytes(), "the view's texels differ in size from the array's");
  require(std::array{view->width, view->height, view->depth} == shape.size, "the view's size is not the array's");
  keep_levels(image, view->firstMipmapLevel, view->lastMipmapLevel);
  keep_layers(image, view->firstLayer, view->lastLayer);
  return {image};
}

}  // namespace

Resource resource_of(host::Context& context, const cudaResourceDesc& description, const cudaResourceViewDesc* view) {
  if (description.resType == cudaResourceTypeArray) return array_resource(context, {description.res.array.array}, view);
  if (description.resType == cudaResourceTypeMipmappedArray)
    return array_resource(context, context.objects().get<MipmappedArray>(description.res.mipmap.mipmap).levels, view);
  const bool is_linear = description.resType == cudaResourceTypeLinear;
  require(is_linear || description.resType == cudaResourceTypePitch2D, "there is no such type of resource");
  require(view == nullptr, "only an array can have a view");
  return is_linear ? linear_resource(context, description) : pitched_resource(context, description);
}

}  // namespace warpsim::textures
