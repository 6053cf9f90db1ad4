#pragma once

#include "frontend/debugger/model/scene.h"

namespace warpsim::debugger {

/// The calls that were inlined at an instruction, from the user's own line outwards, and then its function.
std::vector<Frame> frames_at(const Scene& scene, isa::CodePoint point);
/// All of one lane's calls, innermost first. None if it has exited.
std::vector<Frame> frames_of(const Scene& scene, const sim::BlockView& block, unsigned warp, unsigned lane);
/// The frame that the user has chosen, of the focus. None if that has exited.
std::optional<Frame> chosen_frame(const Scene& scene);

/// The source's variables that are in scope in a frame's own function, in the order of their declarations.
std::vector<const isa::debug::Variable*> variables_of(const Scene& scene, const Frame& frame);
/// Among those, and then among the module's. Null if there is none.
const isa::debug::Variable* find_variable(const Scene& scene, const std::optional<Frame>& frame, std::string_view name);

/// Whether the instruction writes the register that then holds the variable.
bool assigns(const Scene& scene, isa::CodePoint point, const isa::debug::Variable& variable);

/// How many instructions a function with named variables runs, to move its arguments to where the names point.
std::uint32_t prologue_length(const Scene& scene, std::uint32_t function);

}  // namespace warpsim::debugger
