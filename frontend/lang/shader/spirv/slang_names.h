#pragma once

#include "frontend/lang/shader/spirv/program.h"

namespace warpsim::shader {

/// The language in the OpSource of Slang's output. The SPIR-V headers and tools in use are older than it.
constexpr std::uint32_t source_language_slang = 11;

/// Slang names its wrappers, counters and the block of loose uniforms in its own way. These give glslang's names for
/// them, which the rest of lowering knows.
std::string from_slang_name(std::string name);
std::string from_slang_member_name(std::string_view struct_name, std::string name);

}  // namespace warpsim::shader
