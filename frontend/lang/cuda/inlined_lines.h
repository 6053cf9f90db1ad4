#pragma once

#include <string>
#include <string_view>

namespace warpsim::cuda {

/// LLVM's textual IR, with a mark in place of the line of each inlined location.
std::string mark_inlined_lines(std::string_view ir);

/// The PTX made from that, with a chain of `.loc` directives for each mark.
std::string expand_inlined_lines(std::string_view ptx, std::string_view marked_ir);

}  // namespace warpsim::cuda
