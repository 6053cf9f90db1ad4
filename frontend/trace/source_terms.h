#pragma once

#include "frontend/trace/program.h"

namespace warpsim::trace {

/// Gives the results of one function the names and signs that they have in the source, and its variables their layouts.
void add_source_terms(ProgramIndex& index, const report::LaunchContext& context, std::uint32_t function);

}  // namespace warpsim::trace
