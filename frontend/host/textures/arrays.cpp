#include "frontend/host/textures/arrays.h"

#include <fmt/format.h>
#include <texture_types.h>

#include <bit>

#include "isa/error.h"
#include "sim/bits.h"

namespace warpsim::textures {
namespace {

using host::Array;
using host::ArrayShape;
using host::require;
using Shape = sim::Image::Shape;
using Size = std::array<std::size_t, 3>;

bool has_flag(const ArrayShape& shape, unsigned flag) { return (shape.flags & flag) != 0; }

Shape kind_of(const ArrayShape& shape) {
  if (has_flag(shape, cudaArrayCubemap)) return Shape::cube;
  if (shape.size[1] == 0) return Shape::line;
  return shape.size[2] == 0 || has_flag(shape, cudaArrayLayered) ? Shape::plane : Shape::volume;
}

/// An H100's limits.
Size largest_like(const ArrayShape& shape, bool is_mipmapped) {
  constexpr Size volume{16384, 16384, 16384}, deep_volume{8192, 8192, 32768};
  constexpr Size plain{131072, 65536, 0}, any_other{32768, 32768, 2048};
  if (kind_of(shape) == Shape::volume) return shape.size[2] > volume[2] ? deep_volume : volume;
  const bool is_surface_line = kind_of(shape) == Shape::line && has_flag(shape, cudaArraySurfaceLoadStore);
  const bool is_plain = !has_flag(shape, cudaArrayLayered | cudaArrayCubemap | cudaArrayTextureGather);
  return is_plain && !is_mipmapped && !is_surface_line ? plain : any_other;
}

void check_shape(const ArrayShape& shape, bool is_mipmapped) {
  constexpr unsigned sparse = 0x40, deferred_mapping = 0x80;
  if (has_flag(shape, sparse | deferred_mapping))
    throw isa::InputError("the program makes a sparse array, or one that is mapped later, which is not supported");
  host::require_flags(shape.flags,
                      cudaArrayLayered | cudaArraySurfaceLoadStore | cudaArrayCubemap | cudaArrayTextureGather);
  const auto [width, height, depth] = shape.size;
  const bool is_layered = has_flag(shape, cudaArrayLayered);
  require(width != 0, "the width is 0");
  require(!is_layered || depth != 0, "a layered array's depth is its number of layers, and must not be 0");
  require(is_layered || height != 0 || depth == 0, "an array with a depth needs a height, unless it is layered");
  if (kind_of(shape) == Shape::cube) {
    require(width == height, "a cube's faces must be square");
    require(is_layered ? depth % sim::Image::cube_faces == 0 : depth == sim::Image::cube_faces,
            "a cube has a depth of 6 for each layer");
  }
  require(!has_flag(shape, cudaArrayTextureGather) || (height != 0 && depth == 0),
          "only a 2D array can be gathered from");
  if (const Size largest = largest_like(shape, is_mipmapped);
      !std::ranges::equal(shape.size, largest, std::less_equal())) {
    throw host::CallFailure{host::Error::invalid_value,
                            fmt::format("{} is beyond the limit for such an array, {}", fmt::join(shape.size, " x "),
                                        fmt::join(largest, " x "))};
  }
}

Array allocate_array(host::Context& context, const ArrayShape& shape, const char* function) {
  // A surface access may be wider than a texel, and must be aligned in every row.
  constexpr std::size_t widest_access = 16;
  const std::size_t texel_bytes = shape.format.texel.bytes();
  const host::Extent extent{shape.size[0] * texel_bytes, std::max<std::size_t>(shape.size[1], 1),
                            std::max<std::size_t>(shape.size[2], 1)};
  const std::size_t pitch = sim::round_up(extent.width, has_flag(shape, cudaArraySurfaceLoadStore) ? widest_access : 1);
  const void* const texels = context.allocate(host::MemoryKind::device, pitch * extent.height * extent.depth, function);
  return {{texels, pitch, pitch * extent.height}, extent, texel_bytes, shape};
}

void release_array(host::Context& context, host::Handle array) {
  context.free(host::MemoryKind::device, const_cast<void*>(context.objects().get<Array>(array).layout.start));
  context.objects().remove<Array>(array);
}

}  // namespace

host::Handle create_array(host::Context& context, const ArrayShape& shape, const char* function) {
  check_shape(shape, false);
  return context.objects().add(allocate_array(context, shape, function), &context);
}

host::Handle create_mipmapped_array(host::Context& context, const ArrayShape& shape, unsigned levels,
                                    const char* function) {
  check_shape(shape, true);
  ArrayShape next = shape;
  const std::span shrinking = std::span(next.size).first(kind_of(shape) == Shape::volume ? 3 : 2);
  levels = std::clamp<unsigned>(levels, 1, std::bit_width(std::ranges::max(shrinking)));
  MipmappedArray array;
  try {
    while (array.levels.size() < levels) {
      Array level = allocate_array(context, next, function);
      level.is_level = true;
      array.levels.push_back(context.objects().add(level, &context));
      for (std::size_t& length : shrinking) length = length > 1 ? length / 2 : length;
    }
  } catch (...) {
    for (const host::Handle level : array.levels) release_array(context, level);
    throw;
  }
  return context.objects().add(std::move(array), &context);
}

host::Handle level_of(host::Context& context, host::Handle mipmapped_array, unsigned level) {
  const std::vector<host::Handle>& levels = context.objects().get<MipmappedArray>(mipmapped_array).levels;
  require(level < levels.size(), "the array has no such level");
  return levels[level];
}

void destroy_array(host::Context& context, host::Handle array) {
  if (!context.objects().get<Array>(array).is_level) release_array(context, array);
}

void destroy_mipmapped_array(host::Context& context, host::Handle array) {
  for (const host::Handle level : context.objects().get<MipmappedArray>(array).levels) release_array(context, level);
  context.objects().remove<MipmappedArray>(array);
}

sim::Image image_of(host::Context& context, const std::vector<host::Handle>& levels) {
  const auto narrow = [](std::size_t size) { return static_cast<std::uint32_t>(size); };
  const Array& base = context.objects().get<Array>(levels.front());
  sim::Image image{.shape = kind_of(base.shape),
                   .is_layered = has_flag(base.shape, cudaArrayLayered),
                   .format = base.shape.format.texel,
                   .size = {narrow(base.shape.size[0]), narrow(base.extent.height), narrow(base.extent.depth)},
                   .level_count = narrow(levels.size())};
  for (std::size_t level = 0; level < levels.size(); ++level) {
    const host::Layout& layout = context.objects().get<Array>(levels[level]).layout;
    image.levels[level] = {host::address_of(layout.start), narrow(layout.row_pitch)};
  }
  return image;
}

}  // namespace warpsim::textures
