#pragma once

#include <optional>
#include <string>
#include <string_view>

/// The container in which nvcc embeds a file's device code, compiled for any number of architectures.
namespace warpsim::host::fat_binary {

/// The whole container that starts at `bytes`; none if that is something else. Reads no further than a null byte
/// among the first four, so `bytes` may be a C string.
std::optional<std::string_view> at(const char* bytes);

struct Ptx {
  std::string text;
  unsigned architecture = 0;
  unsigned most_registers = 0;  ///< From `-maxrregcount`; 0 without it.
};

// These give none if the container holds only machine code, and throw isa::InputError if it is malformed.

/// The PTX for the latest architecture up to the one given, or else for the earliest.
std::optional<Ptx> extract_ptx(std::string_view container, unsigned architecture = 80);
std::optional<unsigned> earliest_architecture(std::string_view container);

}  // namespace warpsim::host::fat_binary
