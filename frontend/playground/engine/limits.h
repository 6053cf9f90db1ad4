#pragma once

#include <cstdint>

#include "frontend/request.h"

namespace warpsim::playground {

/// Of one launch. The checkers' shadow memory takes several times as much, and WebAssembly has 2 GiB.
constexpr std::uint64_t most_buffer_bytes = std::uint64_t{64} << 20;
constexpr std::uint64_t most_threads = std::uint64_t{1} << 22;
/// Warp instructions that are recorded for the viewer.
constexpr std::uint64_t most_recorded = 100'000;
/// Of what a kernel prints.
constexpr std::size_t most_printed_bytes = std::size_t{1} << 20;

/// Throws isa::InputError, with the limit, for a launch that is too large for a page.
void check_limits(const LaunchRequest& launch);

}  // namespace warpsim::playground
