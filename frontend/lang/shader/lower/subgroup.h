#pragma once

#include "frontend/lang/shader/lower/context.h"

namespace warpsim::shader {

/// `shfl.sync.MODE` of a scalar of any type.
Scalar shuffle(Context& context, std::string_view mode, Scalar value, Scalar lane);

/// A reduction or scan: OpGroupNonUniformIAdd and its kin.
Value combine_lanes(Context& context, const Inst& inst);
/// spirv-val leaves the types of subgroup operations unchecked. Any other instruction passes.
void check_subgroup_types(const Context& context, const Inst& inst);

}  // namespace warpsim::shader
