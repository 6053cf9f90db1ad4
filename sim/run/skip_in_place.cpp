// A shortcut for an `if` with no `else`, whose body only computes, accesses memory and branches to the same end.
//
// Each stack would push one path for the lanes that stay, run the body, and pop it. Nothing in such a body can block or
// look at a stack, and no other warp stands inside it, so running it at once for those lanes does the same.

#include "sim/run/interpreter.h"

namespace warpsim::sim {

Pc Interpreter::skip_in_place(const Segment& first, ThreadSet& staying, FilterResult filtered) {
  const Segment *segment = &first, *const join = &segments_[first.taken];
  std::uint32_t divided = 0;
  while (!staying.empty()) {
    const unsigned warps = lane_count(staying.occupied);
    if (const std::uint32_t divergent = filtered.thinned & staying.occupied; divergent != 0) {
      counts_.divergent_branches += lane_count(divergent);
      divided |= divergent;
    }
    if (++segment == join) break;
    if (filtered.thinned != 0) block_.notify(&Monitor::on_gang, staying);
    run_steps(*segment, staying, warps, filtered.lanes);
    filtered.thinned = 0;
    if (segment->exit != Segment::Exit::branch) continue;
    counts_.branches += warps;
    inspect_exit(*segment, staying);
    filtered = keep_staying(*segment, staying, staying);
  }
  for (const unsigned warp : SetBits{divided}) block_.warps[warp].count_skipped_push(first.taken);
  block_.notify(&Monitor::on_gang, gang_.threads);
  return first.taken;
}

}  // namespace warpsim::sim
