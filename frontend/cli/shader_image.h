#pragma once

#include "frontend/cli/buffer.h"
#include "frontend/shader/interface.h"

namespace warpsim::cli {

/// The texels of an image from `@picture.png` or any buffer value, as the 32-bit scalars that the shader reads.
/// Throws isa::InputError.
Buffer make_image(sim::Device& device, const shader::Resource& image, const std::string& value);

/// Such as `picture[(3,5)].y`, with x first.
std::string texel_name(const shader::Resource& image, const Buffer& texels, const sim::MemoryPlace& place);

/// The number of channels, or a width, height or depth.
std::uint32_t image_extent(const shader::Resource& image, const Buffer& texels, shader::Parameter::Part part);

}  // namespace warpsim::cli
