#pragma once

#include <cstddef>
#include <cstdint>

/// What the parser refuses to go beyond. docs/limits.md lists these.
namespace warpsim::isa::limits {

constexpr std::size_t file_bytes = std::size_t{256} << 20;
constexpr std::size_t statements = 1U << 23;  ///< Of all functions together.
constexpr std::size_t nesting = 128;          ///< Of blocks, of expressions and of array dimensions.
constexpr std::uint64_t variable_bytes = std::uint64_t{1} << 34;
constexpr std::uint64_t initialised_bytes = std::uint64_t{256} << 20;  ///< Of all variables together.
constexpr std::uint32_t alignment = 1U << 24;
constexpr std::uint32_t numbered_variables = 1U << 16;  ///< Of all `.param .b32 name<N>` together.
constexpr std::size_t numbered_name = 256;              ///< Characters of such a name.
constexpr std::size_t branch_targets = 1U << 22;        ///< Of all `brx.idx` together.
constexpr std::uint32_t inlining = 256;                 ///< A deeper call takes the place of its caller.

}  // namespace warpsim::isa::limits
