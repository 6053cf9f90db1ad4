// A conditional branch, from its guard to the reconvergence stack. docs/reconvergence.md walks through it.

#include <array>
#include "sim/run/interpreter.h"

namespace warpsim::sim {

Pc Interpreter::branch(const Segment& segment) {
  counts_.branches += gang_.warps;
  if (options_.profile) counts_by_segment_[gang_.pc].branches += gang_.warps;

  // The lanes whose guard fails stay on the way to `segment.next`. If all agree, no stack changes but in its pc.
  ThreadSet staying;
  const FilterResult filtered = keep_staying(segment, gang_.threads, staying);
  if (filtered.thinned == 0) return segment.next;
  if (staying.empty()) return segment.taken;

  if (may_skip_in_place(segment)) return skip_in_place(segment, staying, filtered);

  block_.for_each_warp(gang_.threads, [&](unsigned warp, LaneMask active) {
    const LaneMask stay = block_.lanes_of(staying, warp);
    branch_warp(block_.warps[warp], segment, active & ~stay, stay);
  });
  return no_pc;
}

void Interpreter::branch_warp(Warp& warp, const Segment& segment, LaneMask taken, LaneMask staying) {
  if (taken == 0) return warp.advance(segment.next);
  if (staying == 0) return warp.advance(segment.taken);

  ++counts_.divergent_branches;
  if (options_.profile) ++counts_by_segment_[gang_.pc].divergent_branches;

  std::array sides{Side{staying, segment.next}, Side{taken, segment.taken}};
  if (runs_taken_side_first(segment)) std::swap(sides[0], sides[1]);
  // Lanes that return early never meet the others. Inside an outer branch, the rest then go on to that one's end.
  const bool ends_with_outer_branch = segment.early_return != Segment::EarlyReturn::none && warp.top().rejoin != no_pc;
  warp.diverge(sides, ends_with_outer_branch ? no_pc : segment.rejoin);
}

/// Hardware promises no order, so a seed may pick either. Otherwise the sides run as written, after any early return.
bool Interpreter::runs_taken_side_first(const Segment& segment) {
  if (options_.seed && block_.context.model == Model::independent && !is_slow_) return random_.below(2) == 0;
  return segment.returns_first && segment.early_return == Segment::EarlyReturn::taken;
}

}  // namespace warpsim::sim
