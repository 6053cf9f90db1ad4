#pragma once

#include <string>
#include <vector>

#include "frontend/shader/sources.h"
#include "isa/error.h"

namespace warpsim::shader {

struct GlslangResult {
  std::string spirv;  ///< Empty if it failed.
  std::string messages;
};

/// Runs glslangValidator on the sources as a compute shader, with line information.
GlslangResult run_glslang(const StagedSources& sources, std::vector<std::string> options,
                          const std::vector<std::string>& defines = {});

/// The first error among glslang's messages at its line, with the others as help.
isa::InputError compile_error(const StagedSources& sources, const std::string& messages);

/// Runs spirv-val. Throws isa::InputError, which names `path`.
void validate(std::string_view spirv, const std::string& path);

}  // namespace warpsim::shader
