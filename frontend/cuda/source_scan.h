#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace warpsim::cuda {

enum class SourceKind : std::uint8_t { cuda, cpp, c, other };

/// By the extension.
SourceKind kind_of_source(std::string_view file);

/// Whether the text has `int main(` outside comments, literals and directives.
bool defines_main(std::string_view source);

/// The pointer that a line's call of cudaMalloc or its kin sets: `out` in `cudaMalloc((void**)&out, n)`.
std::optional<std::string> allocated_variable(std::string_view line);

}  // namespace warpsim::cuda
