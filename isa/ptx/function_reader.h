#pragma once

#include "isa/ptx/context.h"

namespace warpsim::isa {

/// Gives Module::functions[index] the parameters of its signature and, if it is defined, the body at `lexer`.
void read_function(ParseContext& context, const Lexer& lexer, std::uint32_t index);

}  // namespace warpsim::isa
