#pragma once

#include <cstdint>

namespace warpsim::sim {

constexpr std::uint64_t round_up(std::uint64_t size, std::uint64_t alignment) {
  return (size + alignment - 1) / alignment * alignment;
}

}  // namespace warpsim::sim
