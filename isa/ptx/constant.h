#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "isa/ptx/lexer.h"

namespace warpsim::isa {

struct Constant {
  Type type = Type::s64;  ///< s64, u64, f32 or f64.
  std::uint64_t bits = 0;
};

/// Whether an operator comes next, other than the `|` of `d|p`.
bool at_operator(const Lexer& lexer);
/// `WARP_SZ` as a whole operand is the launch's warp size. Anywhere else it is folded to 32 when the file is read: this
/// is the first such place.
std::optional<Position> find_folded_warp_size(const Module& module);

/// A constant expression, with C's operators.
Constant read_constant(Lexer& lexer);
/// An integer expression.
std::uint64_t read_integer(Lexer& lexer);
/// A single integer literal, which is the `what` of some directive.
std::uint32_t read_count(Lexer& lexer, std::string_view what);
/// `+ N` or `- N` after a name; 0 if there is neither.
std::uint64_t read_offset(Lexer& lexer);

/// Its bits as a value of `type`, or nothing if it cannot be one.
std::optional<std::uint64_t> bits_as(Constant constant, Type type);

}  // namespace warpsim::isa
