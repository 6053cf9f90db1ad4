#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "sim/launch.h"

// Textures and surfaces. Their texels lie in ordinary allocations. The handle that a kernel is given is the address of
// an allocation that holds a TextureObject and nothing else, so freeing that destroys the object.
namespace warpsim::sim {

struct TexelFormat {
  enum class Number : std::uint8_t { unsigned_integer, signed_integer, real };

  Number number = Number::real;
  std::uint8_t channel_bytes = 4;  ///< 1, 2 or 4; a real of 2 bytes is a half.
  std::uint8_t channels = 1;       ///< 1 to 4.

  unsigned bytes() const { return unsigned{channel_bytes} * channels; }
  bool operator==(const TexelFormat&) const = default;
};

/// Where texels lie: in each level, row after row and slice after slice.
struct Image {
  enum class Shape : std::uint8_t {
    buffer,  ///< Linear memory, which has whole numbers for coordinates and no filter.
    line,
    plane,
    volume,
    cube,  ///< Its slices are the faces +x, -x, +y, -y, +z and -z.
  };
  struct Level {
    Address texels = 0;
    std::uint32_t pitch = 0;  ///< Bytes from one row to the next.
  };
  static constexpr unsigned most_levels = 18, cube_faces = 6;

  Shape shape = Shape::plane;
  bool is_layered = false;
  TexelFormat format;
  /// Of level 0. Unless it is a volume's, the depth counts layers and faces.
  std::array<std::uint32_t, 3> size{1, 1, 1};
  std::uint32_t level_count = 1;
  std::array<Level, most_levels> levels{};

  std::uint32_t size_at(unsigned level, unsigned axis) const {
    return level == 0 || (axis == 2 && shape != Shape::volume) ? size[axis] : std::max(size[axis] >> level, 1U);
  }
  std::uint32_t layers() const {
    return shape == Shape::volume ? 1 : size[2] / (shape == Shape::cube ? cube_faces : 1);
  }
};

/// How coordinates lead to texels, and texels to a value.
struct Sampler {
  enum class AddressMode : std::uint8_t { wrap, clamp, mirror, border };

  std::array<AddressMode, 3> address_modes{AddressMode::clamp, AddressMode::clamp, AddressMode::clamp};
  bool normalised_coordinates = false;  ///< They run from 0 to 1. Otherwise wrap and mirror clamp.
  bool blends_texels = false, blends_levels = false;
  bool normalised_values = false;  ///< Integers of 8 and 16 bits are read as floats up to 1.
  bool is_srgb = false;            ///< Such colours of 8 unsigned bits are made linear.
  bool is_seamless = false;        ///< A filter reaches across the edges of a cube.
  bool is_opaque = false;          ///< A fourth channel that the format lacks reads as 1, not as 0.
  bool is_anisotropic = false;     ///< Only a fetch with gradients could tell, and that is refused.
  float level_bias = 0, lowest_level = 0, highest_level = 0;
  std::array<float, 4> border{};  ///< For integers that are read as such, these bits are the integers.
};

struct TextureObject {
  /// The values are unlikely ones, so that other memory does not pass for an object.
  enum class Kind : std::uint64_t { texture = 0x7e87'0b1e'c700'0001, sampler, surface };

  Kind kind = Kind::texture;
  Image image;      ///< Of a texture or a surface.
  Sampler sampler;  ///< Of a texture or a sampler.
};

}  // namespace warpsim::sim
