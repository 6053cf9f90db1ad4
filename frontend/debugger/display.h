#pragma once

#include <string>

#include "frontend/debugger/scene.h"

/// Where warps stand, in words. Each text ends in a line feed. What needs a running warp throws CommandError.
namespace warpsim::debugger {

/// The focus, its source line and its next instruction with the lanes drawn.
std::string show_position(const Scene& scene);
/// Lines `first` to `last` of one of the program's files, with a mark where the focused warp stands.
std::string show_source(const Scene& scene, std::uint32_t file, std::uint32_t first, std::uint32_t last);
/// The instructions around the focused warp's next one.
std::string show_instructions(const Scene& scene);
/// The focused lane's calls, inlined ones too.
std::string show_backtrace(const Scene& scene);
std::string show_stack(const Scene& scene);
std::string show_warps(const Scene& scene);
std::string show_blocks(const Scene& scene);

/// `block (0,0,0), warp 1, lane 5, thread (37,0,0)`, without a line feed.
std::string describe_focus(const Scene& scene, Focus focus);

/// The `.loc`s of an instruction from the user's own line outwards, through the calls that were inlined.
std::vector<isa::Location> inlined_calls(const Scene& scene, isa::CodePoint point);

}  // namespace warpsim::debugger
