#pragma once

#include <string>

#include "frontend/debugger/model/scene.h"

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
std::string show_chosen_frame(const Scene& scene);
std::string show_stack(const Scene& scene);
std::string show_warps(const Scene& scene);
std::string show_blocks(const Scene& scene);

/// `runs`, or what it waits for.
std::string state_of(const sim::StackEntry& entry, bool is_top);
/// `block (0,0,0), warp 1, lane 5, thread (37,0,0)`, without a line feed.
std::string describe_focus(const Scene& scene, Focus focus);

}  // namespace warpsim::debugger
