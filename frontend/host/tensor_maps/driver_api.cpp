// The driver API's tensor maps.
#include <cstring>
#include <utility>

#include "frontend/host/driver/call.h"
#include "sim/tensor_map.h"

using namespace warpsim;
using namespace warpsim::driver;
using namespace warpsim::host;
using sim::TensorMap;

namespace {

/// The arguments that both kinds of map have.
struct Tensor {
  unsigned type, axes;
  const void* address;
  const std::uint64_t *sizes, *pitches;
  const std::uint32_t* steps;
  unsigned interleave, swizzle, promotion, fill;
};

/// A number that does not fit its field must not wrap round to one that is valid.
template <class Field, class Number>
Field narrowed(Number number) {
  require(std::in_range<Field>(number), "an argument is out of range");
  return static_cast<Field>(number);
}

TensorMap map_of(const Tensor& tensor) {
  constexpr std::uint64_t largest_size = std::uint64_t{1} << 32;
  constexpr unsigned last_promotion = 3;
  require(tensor.axes >= 1 && tensor.axes <= TensorMap::most_axes, "a tensor has 1 to 5 dimensions");
  require(tensor.promotion <= last_promotion, "there is no such promotion");
  TensorMap map{.address = address_of(tensor.address),
                .last_axis = static_cast<std::uint8_t>(tensor.axes - 1),
                .element = static_cast<TensorMap::Element>(narrowed<std::uint8_t>(tensor.type)),
                .interleave = narrowed<std::uint8_t>(tensor.interleave),
                .swizzle = narrowed<std::uint8_t>(tensor.swizzle),
                .fills_with_nan = narrowed<std::uint8_t>(tensor.fill)};
  for (unsigned axis = 0; axis < tensor.axes; ++axis) {
    const std::uint64_t size = elements(tensor.sizes, tensor.axes)[axis];
    require(size >= 1 && size <= largest_size, "a dimension of the tensor is not from 1 to 2^32");
    map.sizes[axis] = static_cast<std::uint32_t>(size);
    map.steps[axis] = narrowed<std::uint8_t>(elements(tensor.steps, tensor.axes)[axis]);
  }
  std::ranges::copy(elements(tensor.pitches, tensor.axes - 1), map.pitches.begin());
  return map;
}

void give(void* to, const TensorMap& map) {
  require(to != nullptr && address_of(to) % TensorMap::alignment == 0, "the tensor map is not aligned to 64 bytes");
  if (const std::optional<std::string> fault = map.fault()) throw CallFailure{Error::invalid_value, *fault};
  std::memcpy(to, &map, sizeof map);
}

}  // namespace

WARPSIM_EXPORT CUresult cuTensorMapEncodeTiled(void* result, unsigned type, unsigned axes, const void* address,
                                               const std::uint64_t* sizes, const std::uint64_t* pitches,
                                               const std::uint32_t* box, const std::uint32_t* steps,
                                               unsigned interleave, unsigned swizzle, unsigned promotion,
                                               unsigned fill) {
  return driver_query([&](Process&) {
    TensorMap map = map_of({type, axes, address, sizes, pitches, steps, interleave, swizzle, promotion, fill});
    std::ranges::copy(elements(box, axes), map.box.begin());
    give(result, map);
  });
}

WARPSIM_EXPORT CUresult cuTensorMapEncodeIm2col(void* result, unsigned type, unsigned axes, const void* address,
                                                const std::uint64_t* sizes, const std::uint64_t* pitches,
                                                const int* lower_corner, const int* upper_corner, unsigned channels,
                                                unsigned pixels, const std::uint32_t* steps, unsigned interleave,
                                                unsigned swizzle, unsigned promotion, unsigned fill) {
  return driver_query([&](Process&) {
    TensorMap map = map_of({type, axes, address, sizes, pitches, steps, interleave, swizzle, promotion, fill});
    map.is_im2col = 1;
    map.box = {channels, pixels};
    for (unsigned axis = 0; axis + 2 < axes; ++axis) {
      map.lower_corner[axis] = narrowed<std::int16_t>(elements(lower_corner, axes - 2)[axis]);
      map.upper_corner[axis] = narrowed<std::int16_t>(elements(upper_corner, axes - 2)[axis]);
    }
    give(result, map);
  });
}

WARPSIM_EXPORT CUresult cuTensorMapReplaceAddress(void* result, const void* address) {
  return driver_query([&](Process&) {
    TensorMap map;
    std::memcpy(&map, &pointee(static_cast<const std::byte*>(result)), sizeof map);
    map.address = address_of(address);
    give(result, map);
  });
}
