#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "isa/type.h"

namespace warpsim::cli {

// The element types of values are u8 to u64, s8 to s64 (spelt i8 to i64), f16, f32 and f64.

std::optional<isa::Type> element_type_named(std::string_view name);
std::string_view element_type_name(isa::Type type);
/// The element type that shows any PTX type: untyped bits are unsigned.
isa::Type element_type_for(isa::Type type);

/// Stores the number that `text` spells. Throws isa::InputError if it is none, or does not fit.
void parse_element(std::string_view text, isa::Type type, std::byte* to);
/// The shortest text that reads back as the same number.
std::string format_element(isa::Type type, const std::byte* from);

}  // namespace warpsim::cli
