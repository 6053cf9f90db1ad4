#include "sim/run/warp_state.h"

namespace warpsim::sim {
namespace {

/// Calls `visit(entry, frame)` from the bottom of the stack to its top.
template <class Visit>
void for_each_entry(const Block& block, const Barriers& barriers, unsigned index, Visit&& visit) {
  const Warp& warp = block.warps[index];
  const std::vector<Segment>& segments = block.program.segments;
  const auto entry_at = [&](isa::CodePoint pc, const Path& path, LaneMask lanes, const Frame& frame) {
    StackEntry entry{.pc = pc, .mask = lanes, .call_depth = frame.depth};
    if (path.rejoin != no_pc && path.frame == frame) entry.reconvergence = segments[path.rejoin].start;
    if (frame.call != no_pc) entry.call = segments[frame.call].last.code;
    return entry;
  };

  std::vector<LaneMask> above(warp.paths().size());
  for (std::size_t level = above.size(); level-- > 1;) above[level - 1] = above[level] | warp.paths()[level].mask;
  for (std::size_t level = 0; level < above.size(); ++level) {
    const Path& path = warp.paths()[level];
    const LaneMask standing_here = path.mask & ~above[level];
    if ((path.mask & ~(standing_here & warp.blocked())) != 0) {
      StackEntry entry = entry_at(segments[path.pc].start, path, path.mask, path.frame);
      if (standing_here != path.mask) entry.waiting = Waiting::reconvergence;
      visit(entry, path.frame);
    }
    for (const Wait& wait : warp.waits()) {
      const LaneMask lanes = wait.lanes & standing_here;
      if (lanes == 0) continue;
      const Step& step = segments[wait.segment].last;
      const unsigned thread = block.first_thread(index) + std::countr_zero(lanes);
      StackEntry entry = entry_at(step.code, path, lanes, wait.frame);
      if (segments[wait.segment].exit == Segment::Exit::barrier) {
        barriers.describe(step, thread, entry);
      } else {
        entry.waiting = Waiting::lanes;
        entry.missing_lanes = block.member_mask(step, thread) & warp.live() & ~wait.lanes;
      }
      visit(entry, wait.frame);
    }
  }
}

}  // namespace

std::vector<StackEntry> describe_stack(const Block& block, const Barriers& barriers, unsigned warp) {
  std::vector<StackEntry> stack;
  for_each_entry(block, barriers, warp, [&](const StackEntry& entry, const Frame&) { stack.push_back(entry); });
  return stack;
}

WarpState describe_warp(const Block& block, const Barriers& barriers, unsigned warp) {
  WarpState state{.block = block.context.launch.grid.coordinates(block.index), .warp = warp};
  for_each_entry(block, barriers, warp, [&](const StackEntry& entry, const Frame& frame) {
    state.stack.push_back(entry);
    state.lines.push_back(block.site(entry.pc, 0, frame.user_call, block.index).source);
  });
  return state;
}

}  // namespace warpsim::sim
