#pragma once

#include "frontend/host/base/objects.h"
#include "frontend/host/memory/layout.h"

namespace warpsim::host {

/// A CUDA array. Its texels lie in ordinary device memory, layer after layer.
struct Array {
  static constexpr const char* noun = "array";

  Layout layout;
  Extent extent;  ///< The width is in bytes. The depth counts layers and faces too, and no size is 0.
  std::size_t element_bytes = 1;
};

}  // namespace warpsim::host
