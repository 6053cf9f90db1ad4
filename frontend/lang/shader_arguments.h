#pragma once

#include "frontend/lang/prepared_launch.h"
#include "frontend/lang/shader/lower/interface.h"

namespace warpsim::lang {

// Each function throws isa::InputError.

/// The bits that `--arg` gives to a specialisation constant, if it names it.
std::optional<std::uint64_t> specialisation(const shader::SpecConstant& constant,
                                            const std::vector<Assignment>& arguments);

/// Makes the buffers and images, and fills in the kernel's arguments.
void bind_resources(PreparedLaunch& prepared, const shader::Lowered& shader, const std::vector<Assignment>& arguments);

}  // namespace warpsim::lang
