#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace warpsim::isa {

/// As PTX spells them, in the order of SpecialRegister.
std::span<const std::string_view> special_register_names();

/// Whether PTX has this special register and it always holds zero here, as a performance counter does.
bool is_zero_register(std::string_view name);

/// Whether PTX has this special register, but it cannot be read here.
bool is_refused_special_register(std::string_view name);

/// The shared memory that the system keeps in each block, where cooperative groups have their scratch space. A module
/// that reads a `%reserved_smem_offset_*` gets a variable for it, and the register is an address in that variable.
constexpr std::string_view reserved_shared_name = "%reserved_smem";
constexpr std::uint32_t reserved_shared_bytes = 1024;
std::optional<std::uint32_t> reserved_shared_offset(std::string_view register_name);
/// Linking may add to a variable's name.
constexpr bool is_reserved_shared(std::string_view variable) { return variable.starts_with(reserved_shared_name); }

}  // namespace warpsim::isa
