#pragma once

#include <vector>

#include "frontend/host/array.h"
#include "frontend/host/context.h"

namespace warpsim::textures {

struct MipmappedArray {
  static constexpr const char* noun = "mipmapped array";

  std::vector<host::Handle> levels;  ///< Each is that of an Array.
};

// `function` names the memory in findings.
host::Handle create_array(host::Context& context, const host::ArrayShape& shape, const char* function);
/// It gets at least one level, and at most as many as lead down to one texel.
host::Handle create_mipmapped_array(host::Context& context, const host::ArrayShape& shape, unsigned levels,
                                    const char* function);
host::Handle level_of(host::Context& context, host::Handle mipmapped_array, unsigned level);

void destroy_array(host::Context& context, host::Handle array);
void destroy_mipmapped_array(host::Context& context, host::Handle array);

/// As kernels see these arrays, which are its levels.
sim::Image image_of(host::Context& context, const std::vector<host::Handle>& levels);

}  // namespace warpsim::textures
