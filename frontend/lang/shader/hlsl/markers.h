#pragma once

#include <string_view>

/// Names that the repairs put into HLSL source, and that lowering looks for in the SPIR-V.
namespace warpsim::shader::markers {

/// Every such name starts so.
constexpr std::string_view prefix = "warpsim_";
/// Variables that hold `true`. To multiply by one changes neither value nor type, and glslang cannot fold it.
constexpr std::string_view opaque = "warpsim_opaque";    ///< What glslang would fold wrongly.
constexpr std::string_view operand = "warpsim_operand";  ///< The right side of `*=` and its kin.
constexpr std::string_view product = "warpsim_product";  ///< The result of `mul`.

}  // namespace warpsim::shader::markers
