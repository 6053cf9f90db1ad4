#pragma once

#include <cstdint>
#include <string_view>

namespace warpsim::support {

enum class FileKind : std::uint8_t { ptx, cuda, cpp, c, glsl, hlsl, spirv, other };

/// What code a file holds, by its extension in any letter case.
FileKind kind_of_file(std::string_view path);

/// A .cu file, or the C++ or C that goes with one.
bool is_cuda_source(std::string_view path);

}  // namespace warpsim::support
