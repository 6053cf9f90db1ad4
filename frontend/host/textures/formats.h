#pragma once

#include <texture_types.h>

#include "frontend/host/array.h"

// The formats of texels, to and from the APIs' numbers. One that is none throws CallFailure, and one that is not
// supported isa::InputError.
namespace warpsim::textures {

/// A `CUarray_format` and a number of channels.
struct DriverFormat {
  int element = 0;
  unsigned channels = 0;
};

host::ArrayFormat format_of(const cudaChannelFormatDesc& description);
host::ArrayFormat format_of(DriverFormat format);
host::ArrayFormat format_of(cudaResourceViewFormat format);

cudaChannelFormatDesc description_of(const host::ArrayFormat& format);
DriverFormat driver_format_of(const host::ArrayFormat& format);

}  // namespace warpsim::textures
