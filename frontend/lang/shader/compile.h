#pragma once

#include <string>

#include "frontend/lang/shader/spirv/compiled.h"

namespace warpsim::shader {

/// By extension. Other stages count too, so that they are refused by name.
bool is_shader_file(const std::string& path);

/// Compiles GLSL or HLSL, or reads SPIR-V. Throws isa::InputError.
Compiled compile(const std::string& path, const CompileOptions& options);

}  // namespace warpsim::shader
