#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "sim/launch.h"

/// How a user names numbers, threads and memory, to `view` and to the debugger. Each gives none for bad text.
namespace warpsim::trace {

/// Decimal, or hexadecimal after `0x`.
std::optional<std::uint64_t> parse_number(std::string_view text);

/// `X[,Y[,Z]]`, perhaps in parentheses. What is left out is 0.
std::optional<sim::Dim3> parse_index(std::string_view text);

/// `tile`, `tile[3]`, or `tile[3:8]` for elements 3 to 7.
struct ElementRange {
  std::string name;
  std::uint64_t begin = 0;
  std::optional<std::uint64_t> end;  ///< None: the whole of it.
};
std::optional<ElementRange> parse_elements(std::string_view text);

/// Whether `at` is an element of `shape`.
inline bool is_inside(sim::Dim3 at, sim::Dim3 shape) { return at.x < shape.x && at.y < shape.y && at.z < shape.z; }

inline std::uint64_t linear_index(sim::Dim3 at, sim::Dim3 shape) {
  return (std::uint64_t{at.z} * shape.y + at.y) * shape.x + at.x;
}

}  // namespace warpsim::trace
