#pragma once

#include <texture_types.h>

#include "frontend/host/array.h"
#include "frontend/host/context.h"

namespace warpsim::textures {

constexpr std::size_t most_linear_texels = std::size_t{1} << 30;

/// The texels that an object is made on.
struct Resource {
  sim::Image image;
  bool is_normalised = false;  ///< As in host::ArrayFormat.
};

/// `view` may be null.
Resource resource_of(host::Context& context, const cudaResourceDesc& description, const cudaResourceViewDesc* view);

}  // namespace warpsim::textures
