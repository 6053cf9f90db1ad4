#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "warpsim/argument.h"

namespace warpsim::detail {

/// The bytes of each of the kernel's parameters. Throws isa::InputError for an argument that does not suit its own.
std::vector<std::vector<std::byte>> bind_parameters(const sim::Device& device, const isa::Module& module,
                                                    std::uint32_t kernel, std::span<const Argument> arguments);

}  // namespace warpsim::detail
