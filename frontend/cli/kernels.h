#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "isa/module.h"

namespace warpsim::cli {

/// The kernel with this mangled or plain name, or the only one if `name` is empty. Throws isa::InputError.
std::uint32_t find_kernel(const isa::Module& module, std::string_view name);

/// The function's name and a line for each parameter.
std::string signature_of(const isa::Module& module, std::uint32_t function);

}  // namespace warpsim::cli
