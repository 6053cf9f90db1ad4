#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "frontend/shader/spirv/program.h"

namespace warpsim::shader {

struct CompileOptions {
  std::string entry_point;  ///< May be empty if the file has only one.
  std::vector<std::string> defines, include_folders;
};

/// A compute entry point in SPIR-V.
struct Compiled {
  std::string path;
  std::shared_ptr<const Program> program;
  EntryPoint entry_point;
  std::map<Id, std::string> files;  ///< The path for each Line::file.
  /// glslang made it from HLSL, and departed from Direct3D in ways that lowering must undo.
  bool wants_direct3d = false;
  /// The bits of each scalar of the loose uniforms that have an initialiser.
  std::map<std::string, std::vector<std::uint64_t>> uniform_defaults;
};

/// By extension. Other stages count too, so that they are refused by name.
bool is_shader_file(const std::string& path);

/// Compiles GLSL or HLSL, or reads SPIR-V. Throws isa::InputError.
Compiled compile(const std::string& path, const CompileOptions& options);

}  // namespace warpsim::shader
