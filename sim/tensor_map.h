#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "isa/type.h"
#include "sim/launch.h"

namespace warpsim::sim {

/// The 128 bytes of a `CUtensorMap`, which programs may copy but not read. Each field has bytes of its own and zero is
/// its least value, so that `tensormap.replace` is a store and can build a map from zeroed memory.
struct TensorMap {
  static constexpr unsigned most_axes = 5, alignment = 64;

  /// In the order of `CUtensorMapDataType`.
  enum class Element : std::uint8_t { u8, u16, u32, s32, u64, s64, f16, f32, f64, bf16, f32_ftz, tf32, tf32_ftz };

  Address address = 0;
  std::uint64_t ignored = 0;  ///< CUTLASS and Triton clear a bit here, to work round a fault of some drivers.
  std::array<std::uint64_t, most_axes - 1> pitches{};  ///< In bytes, from the second axis on.
  /// In elements, innermost first. A size of 0 stands for 2^32. For im2col the box is channels, then pixels.
  std::array<std::uint32_t, most_axes> sizes{}, box{};
  std::array<std::uint8_t, most_axes> steps{};
  std::uint8_t last_axis = 0;
  Element element = Element::u8;
  std::uint8_t interleave = 0;  ///< 0 for none, 1 for 16 bytes and 2 for 32.
  std::uint8_t swizzle = 0;     ///< 0 for none, and 1 to 3 for 32 to 128 bytes.
  std::uint8_t fills_with_nan = 0, is_im2col = 0;
  std::array<std::int16_t, most_axes - 2> lower_corner{}, upper_corner{};  ///< Of im2col.
  std::array<std::uint8_t, 16> unused{};

  unsigned axes() const { return last_axis + 1U; }
  std::int64_t size(unsigned axis) const { return std::int64_t{sizes[axis] - 1U} + 1; }
  unsigned swizzle_bytes() const { return swizzle == 0 ? 0 : 16U << swizzle; }
  isa::Type type() const;
  /// Why the driver would not make this map, if it would not.
  std::optional<std::string> fault() const;
};
static_assert(sizeof(TensorMap) == 128);

}  // namespace warpsim::sim
