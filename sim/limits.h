#pragma once

#include <cstddef>
#include <cstdint>

/// The simulator's own limits. Those of the modelled GPU are in hardware.h.
namespace warpsim::sim::limits {

constexpr std::uint64_t allocation_bytes = std::uint64_t{32} << 30;
constexpr std::uint32_t call_depth = 4096;
constexpr std::size_t register_bytes_per_block = std::size_t{256} << 20;
constexpr std::size_t parameter_bytes = 32764;
/// Of one call of printf, and of one field in it.
constexpr std::size_t printed_bytes = std::size_t{1} << 20;
constexpr unsigned threads = 1024;

}  // namespace warpsim::sim::limits
