#pragma once

#include "frontend/lang/shader/spirv/program.h"

namespace warpsim::shader {

/// glslang's translation of HLSL, in which `?:`, `&&` and `||` now run only the side that they choose, as in HLSL 2021.
std::vector<Inst> with_short_circuits(std::vector<Inst> code);

}  // namespace warpsim::shader
