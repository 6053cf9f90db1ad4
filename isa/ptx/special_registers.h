#pragma once

#include <span>
#include <string_view>

namespace warpsim::isa {

/// As PTX spells them, in the order of SpecialRegister.
std::span<const std::string_view> special_register_names();

/// Whether PTX has this special register and warpsim does not.
bool is_refused_special_register(std::string_view name);

}  // namespace warpsim::isa
