#pragma once

#include <string>
#include <vector>

#include "frontend/lang/shader/source/sources.h"

namespace warpsim::shader {

/// `wanted` if it is among `names`, or else the only one. Throws isa::InputError.
std::string choose_entry_point(const std::string& path, const std::vector<std::string>& names,
                               const std::string& wanted);

/// Those that `#pragma kernel` names or, without that, the functions that have `[numthreads]`.
std::vector<std::string> hlsl_entry_points(const StagedSources& sources);

/// The macros that Unity would define for a kernel, apart from keywords that `given` chooses among.
std::vector<std::string> unity_defines(const StagedSources& sources, const std::string& kernel,
                                       const std::vector<std::string>& given);

/// `vertex`, `fragment` and so on, or empty for a compute shader.
std::string stage_by_extension(const std::string& path);
std::string stage_by_contents(const StagedSources& sources);
[[noreturn]] void refuse_stage(const std::string& path, const std::string& stage);

}  // namespace warpsim::shader
