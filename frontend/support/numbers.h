#pragma once

#include <cstdint>
#include <limits>
#include <string_view>

#include "sim/launch.h"

namespace warpsim::support {

/// A whole number in decimal or 0x form. Throws isa::InputError.
std::uint64_t parse_count(std::string_view text, std::uint64_t least = 0,
                          std::uint64_t most = std::numeric_limits<std::uint64_t>::max());
/// `X[,Y[,Z]]`. Parts that are left out are `least`: 1 for a size, 0 for an index. Throws isa::InputError.
sim::Dim3 parse_dim3(std::string_view text, std::uint32_t least = 1);

}  // namespace warpsim::support
