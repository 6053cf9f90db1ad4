#pragma once

#include <string>
#include <vector>

#include "isa/module.h"

namespace warpsim::isa {

struct SourceLine {
  std::string file;
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  bool in_user_code = false;  ///< False in a header, and in a function with no `.loc` among others that have one.
  auto operator<=>(const SourceLine&) const = default;
};

/// A line, and the function that it is in.
struct CallFrame {
  std::string function;  ///< As the PTX names it; empty if it does not.
  SourceLine source;
  auto operator<=>(const CallFrame&) const = default;
};

/// The line of the user's own source: for code inlined from a header, the call in the user's file.
/// Without `.loc` it is the PTX line. The file that defines `kernel` is the user's even if it is a header.
SourceLine source_line(const Module& module, CodePoint point, std::uint32_t kernel);

/// The instruction's own line, then each inlined call that leads to it. One of them is its source_line.
std::vector<CallFrame> inlined_frames(const Module& module, CodePoint point, std::uint32_t kernel);

}  // namespace warpsim::isa
