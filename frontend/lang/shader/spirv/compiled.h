#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "frontend/lang/shader/spirv/program.h"

namespace warpsim::shader {

struct CompileOptions {
  std::string entry_point;  ///< May be empty if the file has only one.
  std::vector<std::string> defines, include_folders;
  bool slang = false;              ///< Compile HLSL with slangc, not glslang.
  bool sixteen_bit_types = false;  ///< HLSL's `half` has 16 bits.
};

/// What lowering needs in order to undo glslang's departures from Direct3D.
struct Direct3d {
  bool marks_every_product = false;  ///< A matrix product without the mark of `mul` is then a `*`.
  std::set<std::string> byte_address_buffers, coherent_resources, placed_members;  ///< See Declarations.
};

/// The subgroup sizes that HLSL's `[WaveSize]` admits.
struct WaveSizes {
  unsigned least = 0, most = 0;
};

/// A compute entry point in SPIR-V.
struct Compiled {
  std::string path;
  std::shared_ptr<const Program> program;
  EntryPoint entry_point;
  std::map<Id, std::string> files;   ///< The path for each Line::file.
  std::optional<Direct3d> direct3d;  ///< If glslang compiled it from HLSL here.
  /// The bits of each scalar of the loose uniforms that have an initialiser.
  std::map<std::string, std::vector<std::uint64_t>> uniform_defaults;
  bool is_hlsl_source = false;  ///< It is then to give Direct3D's numbers.
  std::optional<WaveSizes> wave_sizes;
};

}  // namespace warpsim::shader
