#pragma once

#include <map>
#include <set>

#include "frontend/lang/shader/hlsl/tokens.h"
#include "frontend/lang/shader/spirv/compiled.h"

namespace warpsim::shader {

/// What HLSL source says of its names that glslang's SPIR-V does not.
struct Declarations {
  explicit Declarations(const Tokens& tokens);

  std::set<std::string_view> functions;
  /// The type, such as `Texture2D`, of each global buffer or texture, with typedefs resolved.
  std::map<std::string_view, std::string_view> resource_types;
  std::set<std::string> byte_address_buffers;  ///< Members of structs too.
  /// Buffers of one element type share a SPIR-V type, and with it the `globallycoherent` of whichever is used first.
  std::set<std::string> coherent_resources;
  std::set<std::string> placed_members;  ///< Of constant buffers: those with a `packoffset`.
};

/// From `[WaveSize(least, most)]` on the entry point, which neither compiler passes on.
std::optional<WaveSizes> wave_sizes_of(const Tokens& tokens, std::string_view entry_point);

/// Whether the source names a type such as `float16_t`, which only exists where `half` has 16 bits too.
bool needs_16_bit_types(std::string_view code);

}  // namespace warpsim::shader
