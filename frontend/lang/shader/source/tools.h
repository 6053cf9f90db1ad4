#pragma once

#include <string>
#include <vector>

#include "frontend/lang/shader/source/sources.h"
#include "isa/error.h"

namespace warpsim::shader {

struct GlslangResult {
  std::string spirv;  ///< Empty if it failed.
  std::string messages;
};

/// Runs glslangValidator on the sources as a compute shader, with line information.
GlslangResult run_glslang(const StagedSources& sources, std::vector<std::string> options,
                          const std::vector<std::string>& defines = {});

/// The HLSL preprocessor's output. Throws isa::InputError.
std::string run_glslang_preprocessor(const StagedSources& sources, const std::vector<std::string>& defines);

/// `words`, and a `-D` for each of `defines`.
std::vector<std::string> with_defines(std::vector<std::string> words, const std::vector<std::string>& defines);

/// From glslang's `FILE:LINE: 'token' : what is wrong`. Other text is placed in `path`.
isa::InputError located_message(std::string_view text, const std::string& path, const std::string& help = {});

/// The first error among glslang's messages at its line, with the others as help.
isa::InputError compile_error(const StagedSources& sources, const std::string& messages);

/// Runs spirv-val. Throws isa::InputError, which names `path`.
void validate(std::string_view spirv, const std::string& path);

}  // namespace warpsim::shader
