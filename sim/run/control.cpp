// How a gang leaves a segment: tables, calls, returns and waits. Branches are in branch.cpp.
#include "sim/decode/call_chains.h"
#include "sim/exec/sync/collectives.h"
#include "sim/limits.h"
#include "sim/run/interpreter.h"
#include "sim/run/warp_sync.h"

namespace warpsim::sim {
namespace {

/// Lanes that call different functions share one Frame, which is charged for the smallest of them.
std::uint32_t least_stack_bytes(const Program& program, std::span<const Side> callees) {
  std::uint32_t least = ~std::uint32_t{0};
  for (const Side& callee : callees)
    least = std::min(least, program.stack_bytes[program.segments[callee.pc].start.function]);
  return least;
}

/// Whether the lanes are in the function that they call already.
bool recurses(const Program& program, const Warp& warp, Side callee) {
  return std::ranges::any_of(warp.paths(), [&](const Path& path) {
    return (path.mask & callee.lanes) != 0 &&
           program.segments[path.pc].start.function == program.segments[callee.pc].start.function;
  });
}

}  // namespace

Pc Interpreter::take_exit(const Segment& segment, std::optional<bool> undisturbed) {
  using enum Segment::Exit;
  if (segment.exit == jump) return segment.next;
  if (segment.exit == collective) {
    if (!undisturbed) undisturbed = sync_lanes(block_, gang_.pc, block_.passing(segment.last, gang_.threads));
    if (*undisturbed) return segment.next;
    move_gang(segment.next);
    return no_pc;
  }
  inspect_exit(segment, gang_.threads);
  if (segment.exit == Segment::Exit::branch) return this->branch(segment);
  if (segment.exit == barrier) return reach_barrier(segment);
  if (segment.exit == Segment::Exit::call) return this->call(segment);
  return segment.exit == table ? jump_through_table(segment) : leave(segment);
}

void Interpreter::inspect_exit(const Segment& segment, const ThreadSet& threads) {
  if (block_.watch_steps) [[unlikely]]
    block_.notify(&Monitor::before_step, segment.last, threads, block_.passing(segment.last, threads));
}

/// Appends a side to `sides_` for each place that `target(thread)` gives, in the order of their first lanes.
template <class Target>
void Interpreter::sort_lanes(unsigned warp, LaneMask lanes, Target&& target) {
  for (const unsigned lane : SetBits{lanes}) {
    const Pc pc = target(block_.first_thread(warp) + lane);
    auto side = std::ranges::find(sides_, pc, &Side::pc);
    if (side == sides_.end()) side = sides_.insert(side, {0, pc});
    side->lanes |= LaneMask{1} << lane;
  }
}

void Interpreter::stop_at_target(const Segment& segment, unsigned thread, Cause cause, std::uint64_t number) {
  Finding fault = block_.finding(FindingKind::trap, cause, {block_.site(segment.last, thread)});
  fault.number = number;
  block_.stop(std::move(fault));
}

Pc Interpreter::jump_through_table(const Segment& segment) {
  const ThreadSet jumping = block_.passing(segment.last, gang_.threads);
  block_.for_each_warp(gang_.threads, [&](unsigned index, LaneMask lanes) {
    sides_.clear();
    sort_lanes(index, lanes, [&](unsigned thread) {
      if (!jumping.contains(thread)) return segment.next;
      const std::uint64_t choice = block_.source(segment.last, 0, thread);
      if (choice >= segment.table.size()) stop_at_target(segment, thread, Cause::invalid_target, choice);
      return segment.table[choice];
    });
    Warp& warp = block_.warps[index];
    if (sides_.size() == 1) return warp.advance(sides_[0].pc);
    warp.diverge(sides_, segment.rejoin);
  });
  return no_pc;
}

// Endless recursion would fill the stack of every thread. One warp that goes ahead comes to the trap with only its own.
void Interpreter::note_call_depth(std::uint32_t depth) {
  constexpr std::uint64_t large_stacks = std::uint64_t{16} << 20;
  if (depth <= deepest_call_) return;
  deepest_call_ = depth;
  if (block_.memory.recursive_bytes() * block_.thread_count < large_stacks) return;
  warps_run_alone_ = true;
  ++turn_end_;
}

Pc Interpreter::call(const Segment& segment) {
  const ThreadSet calling = block_.passing(segment.last, gang_.threads);
  if (calling.empty()) return segment.next;
  const std::map<Address, Pc>& entries = block_.program.function_entries;
  const std::uint32_t chain = chain_after_call(block_.program, block_.user_call, gang_.pc);
  block_.for_each_warp(gang_.threads, [&](unsigned index, LaneMask) {
    Warp& warp = block_.warps[index];
    const LaneMask lanes = block_.lanes_of(calling, index);
    if (lanes == 0) return warp.advance(segment.next);
    Frame frame{gang_.pc, chain, warp.top().frame.depth + 1};
    const unsigned leader = block_.first_thread(index) + std::countr_zero(lanes);
    if (frame.depth > limits::call_depth) stop_at_target(segment, leader, Cause::call_overflow, limits::call_depth);
    note_call_depth(frame.depth);
    sides_.clear();
    if (segment.callee != no_pc) {
      sides_.push_back({lanes, segment.callee});
    } else {
      auto entry = entries.end();
      sort_lanes(index, lanes, [&](unsigned thread) {
        const Address target = block_.source(segment.last, 0, thread);
        if (entry == entries.end() || entry->first != target) entry = entries.find(target);
        if (entry == entries.end()) stop_at_target(segment, thread, Cause::invalid_target, target);
        return entry->second;
      });
    }
    if (const std::optional<std::uint64_t> limit = options_.stack_bytes) {
      frame.stack_bytes = warp.top().frame.stack_bytes + least_stack_bytes(block_.program, sides_);
      if (frame.stack_bytes > *limit && recurses(block_.program, warp, sides_[0]))
        stop_at_target(segment, leader, Cause::stack_overflow, *limit);
    }
    warp.call(sides_, frame, segment.taken, segment.next);
  });
  return no_pc;
}

Pc Interpreter::leave(const Segment& segment) {
  const ThreadSet leaving = block_.passing(segment.last, gang_.threads);
  if (leaving.empty()) return segment.next;
  const bool exits = segment.exit == Segment::Exit::exit;
  if (exits) {
    block_.live_count -= segment.last.guard == no_value ? gang_.lanes : leaving.size();
    if (block_.live_count == 0 && observation_ == nullptr) return no_pc;
    for (const unsigned chunk : leaving.chunks()) block_.live.remove(chunk, leaving.masks[chunk]);
  }
  block_.for_each_warp(gang_.threads, [&](unsigned index, LaneMask) {
    Warp& warp = block_.warps[index];
    const LaneMask lanes = block_.lanes_of(leaving, index);
    if (!exits) return warp.return_from_call(lanes, segment.next);
    warp.exit(lanes, segment.next);
    if (warp.blocked() == 0) return;
    release_whole_groups(block_, index);
    warp.settle();
  });
  if (!exits || block_.live_count == 0) return no_pc;
  barriers_.recheck();
  block_.cluster.recheck();
  return no_pc;
}

Pc Interpreter::wait_beyond_warp(const Segment& segment, BarrierForm::Level level) {
  const ThreadSet waiting = block_.passing(segment.last, gang_.threads);
  if (level == BarrierForm::Level::warpgroup && barriers_.are_whole_warpgroups(waiting)) return segment.next;
  block_.for_each_warp(waiting, [&](unsigned warp, LaneMask lanes) { block_.warps[warp].block(lanes, gang_.pc); });
  move_gang(segment.next);
  if (level == BarrierForm::Level::cluster) {
    block_.cluster.wait(block_, waiting);
  } else {
    for (const unsigned chunk : waiting.chunks()) barriers_.arrive_in_warpgroup(chunk, waiting.masks[chunk]);
  }
  return no_pc;
}

Pc Interpreter::reach_barrier(const Segment& segment) {
  if (const auto level = std::bit_cast<BarrierForm>(segment.last.mode).level; level != BarrierForm::Level::block)
      [[unlikely]]
    return wait_beyond_warp(segment, level);
  if (barriers_.pass_together(segment.last, gang_.threads, gang_.lanes)) return segment.next;
  const ThreadSet arriving = block_.passing(segment.last, gang_.threads);
  if (std::bit_cast<BarrierForm>(segment.last.mode).waits) {
    block_.for_each_warp(arriving, [&](unsigned warp, LaneMask lanes) { block_.warps[warp].block(lanes, gang_.pc); });
  }
  move_gang(segment.next);
  for (const unsigned chunk : arriving.chunks()) {
    barriers_.arrive(segment.last, chunk, arriving.masks[chunk]);
    // Lanes at a matrix instruction may have been waiting for these, which will now never come.
    if (block_.program.needs_warps_of_32 && block_.warps[chunk].waits().size() > 1) {
      release_whole_groups(block_, chunk);
      block_.warps[chunk].settle();
    }
  }
  return no_pc;
}

}  // namespace warpsim::sim
