#pragma once

#include "frontend/debugger/model/timeline.h"

/// Where each way of moving stops. All stop at a finding. Those that step pass other warps' breakpoints, which would
/// otherwise stop every step, as the warps of a block take turns.
namespace warpsim::debugger::goals {

enum class Stride : std::uint8_t {
  instruction,
  line,             ///< Into calls.
  line_over_calls,  ///< Inlined ones too.
  out_of_function,
};

/// `count` strides of the focused warp. Throws CommandError if it cannot make them.
MomentTest stepping(const Scene& scene, const Timeline& timeline, Stride stride, std::uint64_t count);
/// The `count`th breakpoint or watchpoint from here.
MomentTest continuing(std::uint64_t count, bool stop_at_end);

/// By lines, it goes to the start of this line, or from there to the start of the one before.
Search stepping_back(const Scene& scene, Stride stride, std::uint64_t count);
Search continuing_back(std::uint64_t count);
/// The write that gave the focus this value: to memory by any thread, or to its own register. `lane` gets the writer's.
Search origin_of(const Scene& scene, const Value& value, unsigned& lane);
/// The instruction that a site of a finding stands for. The finding was made at `tick`.
Search site_of(const sim::Finding& finding, std::size_t site, std::uint64_t tick);

}  // namespace warpsim::debugger::goals
