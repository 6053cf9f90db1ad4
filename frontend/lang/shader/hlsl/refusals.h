#pragma once

#include "frontend/lang/shader/hlsl/tokens.h"

namespace warpsim::shader {

/// `help`, followed by the ways round glslang's HLSL.
std::string with_way_out(std::string_view help = {});

/// Throws an isa::InputError for what glslang would get wrong without leaving a trace in the SPIR-V. What does leave
/// one is refused in lower/mistranslations.cpp.
void refuse_untraceable(const Tokens& tokens);
/// glslang gives no line for a matrix swizzle that it lacks. This throws at the first that spans rows, if there is one.
void refuse_matrix_swizzle(const Tokens& tokens);

}  // namespace warpsim::shader
