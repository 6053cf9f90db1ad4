#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace warpsim::data {

/// Rows from the top, with each texel's channels together.
struct Picture {
  std::uint32_t width = 0, height = 0, channels = 4;
  std::uint16_t white = 255;
  std::vector<std::uint16_t> samples;
};

/// As RGBA, with the numbers that the file holds: no gamma is applied. Throws isa::InputError.
Picture read_png(const std::string& path);

/// An 8-bit grey, RGB or RGBA file. Throws isa::InputError.
std::string encode_png(const Picture& picture);

}  // namespace warpsim::data
