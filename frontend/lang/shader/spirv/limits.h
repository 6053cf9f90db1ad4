#pragma once

#include <cstddef>
#include <cstdint>

/// What a shader may not go beyond. docs/limits.md lists these.
namespace warpsim::shader::limits {

constexpr std::size_t file_bytes = std::size_t{16} << 20;  ///< Of a SPIR-V file, or of a source with its includes.
constexpr unsigned compiler_runs = 200;                    ///< To find the repairs that an HLSL shader can take.
constexpr std::size_t name_bytes = 1024;                   ///< A longer name is cut.

constexpr unsigned type_depth = 64;
constexpr std::uint64_t type_bytes = std::uint64_t{1} << 31;
constexpr std::uint64_t type_members = 1 << 16;  ///< With those of the structs inside it.
constexpr std::uint64_t uniform_bytes = std::uint64_t{64} << 20;
constexpr std::uint64_t value_scalars = 1 << 16;

constexpr std::size_t nesting = 1023;           ///< Of branches, loops and calls together.
constexpr std::size_t validated_nesting = 255;  ///< In a function of a SPIR-V file: the validator takes cubic time.
constexpr std::size_t switch_cases = 4096;
constexpr std::uint64_t inlined_instructions = 2'000'000;
constexpr std::uint64_t ptx_instructions = 300'000;
constexpr std::uint64_t copied_scalars = 20'000'000;

}  // namespace warpsim::shader::limits
