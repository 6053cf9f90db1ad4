#pragma once

#include "frontend/shader/compile.h"
#include "frontend/shader/sources.h"

namespace warpsim::shader {

struct HlslModule {
  std::string spirv;
  Direct3d direct3d;
};

/// Compiles one entry point, with the repairs that give it Direct3D's results. Throws isa::InputError.
HlslModule compile_hlsl(const StagedSources& sources, const std::string& entry_point,
                        const std::vector<std::string>& defines);

}  // namespace warpsim::shader
