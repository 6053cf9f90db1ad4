#pragma once

#include <cstdint>

#include "frontend/lang/language.h"

namespace warpsim::inspect {

enum class Form : std::uint8_t {
  brief,   ///< Names, parameters and sizes.
  blocks,  ///< Those, and the instructions in the blocks of the control-flow graph.
  dot,     ///< The graph for Graphviz.
  ptx,
};

/// Writes the code's kernel and all that it may call, or every function, to standard output.
void print(const lang::Code& code, Form form);

}  // namespace warpsim::inspect
