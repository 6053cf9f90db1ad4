#pragma once

#include "frontend/host/copies.h"

namespace warpsim::driver {

/// One side of CUDA_MEMCPY2D.
struct Side2D {
  std::size_t x, y;
  int memory_type;
  const void *on_host, *on_device;
  host::Handle array;
  std::size_t pitch;
};

/// One side of CUDA_MEMCPY3D, and of CUDA_MEMCPY3D_PEER.
struct Side3D {
  std::size_t x, y, z, level;
  int memory_type;
  const void *on_host, *on_device;
  host::Handle array, context;
  std::size_t pitch, rows;
};

struct Copy2D {
  Side2D from, to;
  std::size_t width, height;
};

struct Copy3D {
  Side3D from, to;
  host::Extent extent;
};

host::Copy copy_of(host::Context& context, const Copy2D& copy);
host::Copy copy_of(host::Context& context, const Copy3D& copy);

}  // namespace warpsim::driver
