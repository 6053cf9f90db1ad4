#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "isa/type.h"
#include "sim/launch.h"

namespace warpsim::sim {

struct Allocation;

/// One variable or allocation: the unit that every access is checked against.
struct Region {
  isa::Space space = isa::Space::global;
  Address base = 0;  ///< Generic.
  std::uint64_t size = 0;
  std::byte* bytes = nullptr;
  std::uint32_t thread_stride = 0;   ///< Of local memory, where each thread has its own bytes.
  std::uint32_t index = 0;           ///< Of shared and local memory: dense among the block's regions of that space.
  Allocation* allocation = nullptr;  ///< Of global and constant memory.
  std::string_view name;
  std::uint32_t element_bytes = 0;  ///< 0 if unknown.

  bool holds(std::uint64_t offset, std::uint64_t count) const { return offset <= size && count <= size - offset; }
};

}  // namespace warpsim::sim
