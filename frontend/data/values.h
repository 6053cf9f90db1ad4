#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/data/buffer.h"

namespace warpsim::data {

// The VALUE of --arg and --global. Each function throws isa::InputError.

/// `f32[8]...`, `@data.npy` or `f32@data.csv`, as against a scalar or `bytes:`.
bool is_buffer_value(std::string_view value);

/// Allocates the buffer under the label `name` and produces its contents in place.
Buffer make_buffer(sim::Device& device, const std::string& name, std::string_view value);

/// `2.5`, `f32:2.5` or `bytes:0a00`, for a destination of `size` bytes. `type` is the destination's, and types a bare
/// number. Integers of either sign are accepted, because compilers declare `int` parameters as `.u32`.
std::vector<std::byte> make_scalar(std::string_view value, isa::Type type, std::uint64_t size);

}  // namespace warpsim::data
