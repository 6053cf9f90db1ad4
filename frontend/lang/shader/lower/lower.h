#pragma once

#include <functional>

#include "frontend/lang/shader/lower/interface.h"
#include "frontend/lang/shader/spirv/compiled.h"

namespace warpsim::shader {

struct LowerOptions {
  unsigned subgroup_size = 32;
  /// The bits that a specialisation constant is to have, if not its default.
  std::function<std::optional<std::uint64_t>(const SpecConstant&)> specialise;
  bool robust = false;           ///< Outside a resource, a read gives zero and a write is dropped.
  bool keeps_variables = false;  ///< Each one is in memory, where the debugger finds it.
};

/// Translates the entry point to one PTX kernel. Throws isa::InputError.
Lowered lower(const Compiled& shader, const LowerOptions& options);

}  // namespace warpsim::shader
