#pragma once

#include <cstddef>
#include <cstdint>

#include "sim/launch.h"

namespace warpsim::host {

inline sim::Address address_of(const void* pointer) { return reinterpret_cast<sim::Address>(pointer); }
inline void* pointer_to(sim::Address address) { return reinterpret_cast<void*>(address); }

/// Bytes in a row, rows in a layer, and layers.
struct Extent {
  std::size_t width = 0, height = 1, depth = 1;

  bool is_empty() const { return width == 0 || height == 0 || depth == 0; }
};

/// A byte, row and layer.
struct Position {
  std::size_t x = 0, y = 0, z = 0;
};

/// Rows and layers of bytes.
struct Layout {
  const void* start = nullptr;
  std::size_t row_pitch = 0, layer_pitch = 0;

  /// The same rows and layers, from a later byte on.
  Layout from(Position at) const {
    return {pointer_to(address_of(start) + at.z * layer_pitch + at.y * row_pitch + at.x), row_pitch, layer_pitch};
  }
};

/// Where a copy is said to go. With `any`, the pointers tell.
enum class Direction : std::uint8_t { on_host, to_device, to_host, on_device, any };

struct Copy {
  Layout to, from;
  Extent extent;
  Direction direction = Direction::any;
};

struct Fill {
  Layout to;
  Extent extent;
  std::uint32_t value = 0;
  unsigned element_bytes = 1;  ///< How many of the value's low bytes are repeated.
};

}  // namespace warpsim::host
