#pragma once

#include "frontend/data/buffer.h"
#include "frontend/lang/shader/lower/interface.h"

namespace warpsim::lang {

/// The texels of an image from `@picture.png` or any buffer value, as the 32-bit scalars that the shader reads.
/// Throws isa::InputError.
data::Buffer make_image(sim::Device& device, const shader::Resource& image, const std::string& value);

/// Such as `picture[(3,5)].y`, with x first.
std::string texel_name(const shader::Resource& image, const data::Buffer& texels, const sim::MemoryPlace& place);

/// The number of channels, or a width, height or depth.
std::uint32_t image_extent(const shader::Resource& image, const data::Buffer& texels, shader::Parameter::Part part);

}  // namespace warpsim::lang
