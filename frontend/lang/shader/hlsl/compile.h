#pragma once

#include "frontend/lang/shader/source/sources.h"
#include "frontend/lang/shader/spirv/compiled.h"

namespace warpsim::shader {

struct HlslModule {
  std::vector<Inst> code;
  std::optional<Direct3d> direct3d;  ///< If glslang made it.
  std::optional<WaveSizes> wave_sizes;
};

// Each compiles the entry point of `options` so that it gives Direct3D's results, and throws isa::InputError.
HlslModule compile_with_glslang(const StagedSources& sources, const CompileOptions& options);
HlslModule compile_with_slang(const StagedSources& sources, const CompileOptions& options);

}  // namespace warpsim::shader
