#pragma once

#include "frontend/debugger/model/expression.h"
#include "frontend/debugger/model/value.h"

/// Everything here throws CommandError.
namespace warpsim::debugger {

/// A name is, in this order: a variable of the source, a coordinate of the thread, a register, or a buffer.
Value evaluate(const Expression& expression, const Viewpoint& at);
Value value_of(const isa::debug::Variable& variable, const Viewpoint& at);

/// Whether a name can have a value anywhere in the kernel.
bool is_known(const Scene& scene, const std::string& name);

Viewpoint viewpoint_of_focus(const Scene& scene);
/// For each lane of the focused warp: the same frame as the focus has chosen, if the lane is in it.
std::vector<std::optional<Viewpoint>> viewpoints_of_warp(const Scene& scene);

}  // namespace warpsim::debugger
