#pragma once

#include <array>

#include "frontend/host/base/objects.h"
#include "frontend/host/memory/layout.h"
#include "sim/texture.h"

namespace warpsim::host {

struct ArrayFormat {
  sim::TexelFormat texel;
  bool is_normalised = false;  ///< The format itself says that its integers are read as floats.
};

/// An array as the program asks for it.
struct ArrayShape {
  ArrayFormat format;
  std::array<std::size_t, 3> size{};  ///< In texels, with 0 for an axis that it lacks.
  unsigned flags = 0;
};

/// A CUDA array. Its texels lie in ordinary device memory, layer after layer.
struct Array {
  static constexpr const char* noun = "array";

  Layout layout;
  Extent extent;  ///< The width is in bytes. The depth counts layers and faces too, and no size is 0.
  std::size_t element_bytes = 1;
  ArrayShape shape;
  bool is_level = false;  ///< Of a mipmapped array, which frees it.
};

}  // namespace warpsim::host
