#include "frontend/host/libraries/algebra/element_type.h"

#include <Eigen/Core>
#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

namespace warpsim::libraries {
namespace {

template <class Part>
Part narrowed(double value) {
  if constexpr (std::is_same_v<Part, std::int8_t>) {
    return static_cast<Part>(std::llrint(std::clamp(value, -128.0, 127.0)));
  } else if constexpr (std::is_integral_v<Part>) {
    return static_cast<Part>(std::llrint(value));
  } else if constexpr (std::is_floating_point_v<Part>) {
    return static_cast<Part>(value);
  } else {
    return Part(static_cast<float>(value));
  }
}

template <class Part, int parts>
constexpr ElementType stored_as(cudaDataType id, const char* name) {
  using Stored = std::array<Part, parts>;
  const auto decode = [](const std::byte* from) {
    Stored stored;
    std::memcpy(static_cast<void*>(&stored), from, sizeof stored);
    return Number{static_cast<double>(stored.front()), parts == 2 ? static_cast<double>(stored.back()) : 0};
  };
  const auto encode = [](Number value, std::byte* to) {
    const std::array<Part, 2> both{narrowed<Part>(value.real), narrowed<Part>(value.imaginary)};
    std::memcpy(to, both.data(), sizeof(Stored));
  };
  return {id, name, sizeof(Stored), parts == 2, decode, encode};
}

#define WARPSIM_ELEMENT(id, Part, parts) stored_as<Part, parts>(id, #id)
constexpr std::array element_types{
    WARPSIM_ELEMENT(CUDA_R_32F, float, 1),         WARPSIM_ELEMENT(CUDA_C_32F, float, 2),
    WARPSIM_ELEMENT(CUDA_R_64F, double, 1),        WARPSIM_ELEMENT(CUDA_C_64F, double, 2),
    WARPSIM_ELEMENT(CUDA_R_16F, Eigen::half, 1),   WARPSIM_ELEMENT(CUDA_R_16BF, Eigen::bfloat16, 1),
    WARPSIM_ELEMENT(CUDA_R_8I, std::int8_t, 1),    WARPSIM_ELEMENT(CUDA_C_8I, std::int8_t, 2),
    WARPSIM_ELEMENT(CUDA_R_8U, std::uint8_t, 1),   WARPSIM_ELEMENT(CUDA_R_32I, std::int32_t, 1),
    WARPSIM_ELEMENT(CUDA_R_64I, std::int64_t, 1),  WARPSIM_ELEMENT(CUDA_R_32U, std::uint32_t, 1),
    WARPSIM_ELEMENT(CUDA_R_64U, std::uint64_t, 1),
};
#undef WARPSIM_ELEMENT

}  // namespace

const ElementType* find_element_type(cudaDataType id) {
  const auto found = std::ranges::find(element_types, id, &ElementType::id);
  return found == element_types.end() ? nullptr : &*found;
}

}  // namespace warpsim::libraries
