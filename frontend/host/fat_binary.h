#pragma once

#include <optional>
#include <string>
#include <string_view>

/// The container in which nvcc embeds a file's device code, compiled for any number of architectures.
namespace warpsim::host::fat_binary {

/// The whole container that starts at `bytes`; none if that is something else. Reads no further than a null byte
/// among the first four, so `bytes` may be a C string.
std::optional<std::string_view> at(const char* bytes);

/// The PTX for the latest architecture up to sm_80, or else for the earliest; none if it holds only machine code.
/// Throws isa::InputError if it is malformed.
std::optional<std::string> extract_ptx(std::string_view container);

}  // namespace warpsim::host::fat_binary
