#pragma once

#include <string>
#include <vector>

#include "frontend/lang/shader/hlsl/declarations.h"

namespace warpsim::shader {

/// What the repairs use, and an HLSL shader therefore starts with.
std::string hlsl_prelude();

/// A change to one expression of the preprocessor's output that keeps glslang from departing from Direct3D, or lets
/// lowering see where it has. The lines keep their numbers. Source has no types, so a repair is made wherever it might
/// be needed, and is harmless elsewhere, except that it does not compile where a constant is required.
struct Repair {
  struct Edit {
    std::size_t token = 0;
    std::string before, after;
    bool erases = false;
  };

  std::vector<Edit> edits;
  /// If the repair cannot be made, these are tried in its place. They compile only if it was not needed.
  std::vector<Edit> test;
  bool marks_product = false;
};

/// Outer expressions come before those inside them.
std::vector<Repair> find_repairs(const Tokens& tokens, const Declarations& declarations);
/// The text, with these repairs. They are in the order in which they were found.
std::string repaired(const Tokens& tokens, const std::vector<Repair>& repairs);

}  // namespace warpsim::shader
