#pragma once

#include "isa/ptx/context.h"

namespace warpsim::isa {

/// Reads what follows the `=` into `variable`, and sets the size of a `name[]`.
void read_initialiser(ParseContext& context, Lexer& lexer, const Declaration& declaration, Variable& variable);

}  // namespace warpsim::isa
