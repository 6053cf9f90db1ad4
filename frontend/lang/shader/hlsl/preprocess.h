#pragma once

#include "frontend/lang/shader/source/sources.h"

namespace warpsim::shader {

/// The shader as one text, with macros expanded by glslang's own preprocessor. Its `#line` directives name the staged
/// files. Throws isa::InputError.
std::string preprocess_hlsl(const StagedSources& sources, const std::vector<std::string>& defines);

}  // namespace warpsim::shader
