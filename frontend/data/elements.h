#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "isa/type.h"

namespace warpsim::data {

// The element types of values are u8 to u64, s8 to s64 (spelt i8 to i64), f16, f32 and f64.

std::optional<isa::Type> element_type_named(std::string_view name);
/// Throws isa::InputError, which lists the types.
isa::Type require_element_type(std::string_view name);
std::string_view element_type_name(isa::Type type);
/// The element type that shows any PTX type: untyped bits are unsigned.
isa::Type element_type_for(isa::Type type);
/// Of the same width.
isa::Type unsigned_type_of(isa::Type type);

/// Whether parse_element takes it for a number, of whatever size.
bool is_number(std::string_view text);
/// Stores the number that `text` spells. Throws isa::InputError if it is none, or does not fit.
void parse_element(std::string_view text, isa::Type type, std::byte* to);
/// Stores a number as another type. Throws isa::InputError if it does not fit.
void convert_element(isa::Type from_type, const std::byte* from, isa::Type type, std::byte* to);
/// The shortest text that reads back as the same number.
std::string format_element(isa::Type type, const std::byte* from);

}  // namespace warpsim::data
