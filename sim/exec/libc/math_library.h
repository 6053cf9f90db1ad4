#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "isa/type.h"

namespace warpsim::sim {

/// A function that PTX may declare and call without defining it. Arguments and result are raw bits, zero-extended.
struct MathFunction {
  unsigned argument_count;
  std::uint64_t (*call)(const std::array<std::uint64_t, 4>& arguments);
  std::array<isa::Type, 5> types;  ///< Of the result, and then of each argument. Any integer is given as s32.
};

/// Looks up a libdevice name, such as `__nv_sinf`.
std::optional<MathFunction> find_math_function(std::string_view name);

}  // namespace warpsim::sim
