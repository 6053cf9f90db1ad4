#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "frontend/support/files.h"
#include "sim/device.h"

namespace warpsim::data {

/// As many as NumPy allows.
constexpr std::size_t most_dimensions = 64;

/// Device memory that the user can name: an argument, a shader's resource or a module's variable.
struct Buffer {
  using Writer = std::function<void(const Buffer&, std::span<const std::byte>, support::OutputFile&)>;
  /// A way to save it beyond .npy, .csv and .bin, or in place of one of them.
  struct Format {
    std::string extension;  ///< `.png`
    Writer write;
  };

  std::string name;
  isa::Type type = isa::Type::u8;    ///< One of the element types.
  std::vector<std::uint64_t> shape;  ///< The last index runs fastest.
  sim::Address address = 0;
  std::vector<std::string> aliases;  ///< Other names that --print and --save accept.
  std::vector<Format> formats;

  std::uint64_t count() const;
  std::uint64_t bytes() const { return count() * isa::bytes_of(type); }
  /// `f32[2,3]`
  std::string description() const;
  std::span<const std::byte> contents(const sim::Device& device) const;
  /// Counts as initialised from then on.
  std::span<std::byte> writable(sim::Device& device) const;
};

/// Throws isa::InputError past the limit of one buffer.
std::uint64_t checked_bytes(isa::Type type, const std::vector<std::uint64_t>& shape);

/// Uninitialised. Throws isa::InputError if it is too large.
Buffer allocate_buffer(sim::Device& device, std::string name, isa::Type type, std::vector<std::uint64_t> shape);

}  // namespace warpsim::data
