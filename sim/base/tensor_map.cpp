#include "sim/tensor_map.h"

#include <fmt/core.h>

namespace warpsim::sim {
namespace {

constexpr unsigned unit_bytes = 16, largest_box = 256, most_pixels = 1024, longest_step = 8;
constexpr std::uint64_t pitch_limit = std::uint64_t{1} << 40;

/// Of the tensor's address and strides.
unsigned alignment_of(const TensorMap& map) { return map.interleave == 2 ? 2 * unit_bytes : unit_bytes; }

std::optional<std::string> fault_of_axis(const TensorMap& map, unsigned axis) {
  if (axis > 0 && (map.pitches[axis - 1] % alignment_of(map) != 0 || map.pitches[axis - 1] >= pitch_limit))
    return fmt::format("the stride of dimension {} is {} bytes, not a multiple of {} below 2^40", axis,
                       map.pitches[axis - 1], alignment_of(map));
  if (map.steps[axis] == 0 || map.steps[axis] > longest_step)
    return fmt::format("the element stride of dimension {} is not from 1 to {}", axis, longest_step);
  const unsigned most = map.is_im2col != 0 && axis == 1 ? most_pixels : largest_box;
  if ((map.is_im2col == 0 || axis < 2) && (map.box[axis] == 0 || map.box[axis] > most))
    return fmt::format("dimension {} of the box is {}, not from 1 to {}", axis, map.box[axis], most);
  return std::nullopt;
}

std::optional<std::string> fault_of_corners(const TensorMap& map) {
  if (map.axes() < 3) return "im2col needs 3 to 5 dimensions";
  const int limit = map.axes() == 3 ? 1 << 15 : map.axes() == 4 ? 1 << 7 : 1 << 4;
  for (unsigned axis = 0; axis < map.axes() - 2; ++axis) {
    const int lower = map.lower_corner[axis], upper = map.upper_corner[axis];
    if (std::min(lower, upper) < -limit || std::max(lower, upper) >= limit)
      return fmt::format("a corner of the pixel box is not from {} to {}", -limit, limit - 1);
    // An interleaved layout has its channels further out. The driver takes a size of 2^32 for 0 here.
    const std::int64_t size = map.sizes[map.interleave != 0 ? axis : axis + 1];
    if (size + upper <= lower) return "the pixel box is empty";
  }
  return std::nullopt;
}

}  // namespace

isa::Type TensorMap::type() const {
  using enum isa::Type;
  constexpr std::array types{u8, u16, u32, s32, u64, s64, f16, f32, f64, bf16, f32, tf32, tf32};
  return types[static_cast<std::size_t>(element)];
}

std::optional<std::string> TensorMap::fault() const {
  if (axes() > most_axes) return "it has more than 5 dimensions";
  if (element > Element::tf32_ftz) return "it has no known type of element";
  if (swizzle > 3 || interleave > 2 || fills_with_nan > 1 || is_im2col > 1)
    return "it has an unknown swizzle, interleave or fill";
  if (interleave != 0 && axes() < 3) return "an interleaved layout needs 3 to 5 dimensions";
  if (address % alignment_of(*this) != 0)
    return fmt::format("the tensor's address is not a multiple of {}", alignment_of(*this));
  for (unsigned axis = 0; axis < axes(); ++axis) {
    if (auto found = fault_of_axis(*this, axis)) return found;
  }
  const unsigned row_bytes = box[0] * isa::bytes_of(type());
  if (row_bytes % unit_bytes != 0) return fmt::format("a row of the box has {} bytes, not a multiple of 16", row_bytes);
  if (swizzle != 0 && interleave == 0 && row_bytes > swizzle_bytes())
    return fmt::format("a row of the box has {} bytes, and the swizzle only {}", row_bytes, swizzle_bytes());
  if (fills_with_nan != 0 && !isa::is_float(type())) return "only floats can be filled with NaN";
  return is_im2col != 0 ? fault_of_corners(*this) : std::nullopt;
}

}  // namespace warpsim::sim
