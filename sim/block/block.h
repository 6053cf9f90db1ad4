#pragma once

#include <array>
#include <map>
#include <memory>
#include <vector>

#include "sim/block/block_memory.h"
#include "sim/block/cluster.h"
#include "sim/block/findings.h"
#include "sim/block/monitor.h"
#include "sim/block/pattern_scan.h"
#include "sim/block/pending_sums.h"
#include "sim/ir/chunk.h"
#include "sim/ir/guard_filter.h"
#include "sim/warp/warp.h"

namespace warpsim::sim {

inline std::uint64_t read_value(Slot slot, Width width, std::byte* registers, unsigned thread) {
  const unsigned chunk = thread / chunk_lanes, lane = thread % chunk_lanes;
  if (width == Width::bit) return *slot.in<ChunkMask>(registers, chunk) >> lane & 1;
  if (width == Width::word) return slot.in<std::uint32_t>(registers, chunk)[lane];
  return slot.in<std::uint64_t>(registers, chunk)[lane];
}

inline void write_value(Slot slot, Width width, std::byte* registers, unsigned thread, std::uint64_t bits) {
  const unsigned chunk = thread / chunk_lanes, lane = thread % chunk_lanes;
  if (width == Width::bit)
    write_predicate(*slot.in<ChunkMask>(registers, chunk), lane_bits[lane], bits != 0 ? whole_chunk : 0);
  if (width == Width::word) slot.in<std::uint32_t>(registers, chunk)[lane] = bits;
  if (width == Width::double_word) slot.in<std::uint64_t>(registers, chunk)[lane] = bits;
}

/// Ends the launch, once the finding has been recorded in Block::fault.
struct LaunchStopped {};

/// The state of one resident block, which handlers change and monitors only read. It is reused for block after block.
class Block {
 public:
  Block(LaunchContext& shared, Cluster& home);
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;

  /// Makes this the block with that linear index, before its first instruction.
  void reset(std::uint64_t block_index, bool warps_have_moved);

  std::byte* registers() { return registers_.data(); }
  const std::byte* registers() const { return registers_.data(); }
  /// A thread's bits of a value of that width.
  std::uint64_t read(Slot slot, Width width, unsigned thread) const {
    return read_value(slot, width, registers_.data(), thread);
  }
  std::uint64_t source(const Step& step, unsigned position, unsigned thread) const {
    return read(step.in[position], program.values[step.sources[position]].width, thread);
  }
  void set_result(const Step& step, unsigned position, unsigned thread, std::uint64_t bits);

  /// The lanes that a thread names at a `*.sync` instruction.
  LaneMask member_mask(const Step& step, unsigned thread) const;

  /// The threads of `active` that pass the step's guard.
  ThreadSet passing(const Step& step, const ThreadSet& active) const {
    if (step.guard == no_value) return active;
    ThreadSet result;
    filter(active, step.guard_slot, step.guard_flip, registers_.data(), result);
    return result;
  }
  void run(const Step& step, const ThreadSet& active) {
    if (step.guard == no_value && !watch_steps) [[likely]] {
      step.handler(step, active, registers(), *this);
    } else {
      run_guarded(step, active);
    }
  }

  /// Runs a step that only computes on registers of the caller's own, and so leaves the block as it is.
  void evaluate(const Step& step, const ThreadSet& threads, std::byte* scratch) const;

  unsigned warp_of(unsigned thread) const { return thread >> warp_shift; }
  unsigned lane_of(unsigned thread) const { return thread & (warp_size - 1); }
  unsigned first_thread(unsigned warp) const { return warp << warp_shift; }
  LaneMask lanes_of(const ThreadSet& threads, unsigned warp) const {
    if (warp_size == chunk_lanes) [[likely]]
      return threads.mask(warp);
    if (warp_size > chunk_lanes) return threads.mask(2 * warp) | LaneMask{threads.mask(2 * warp + 1)} << chunk_lanes;
    const unsigned first = first_thread(warp);
    return threads.mask(first / chunk_lanes) >> first % chunk_lanes & ((LaneMask{1} << warp_size) - 1);
  }
  void add_lanes(ThreadSet& threads, unsigned warp, LaneMask lanes) const {
    const unsigned first = first_thread(warp);
    threads.add(first / chunk_lanes, static_cast<ChunkMask>(lanes) << first % chunk_lanes);
    if (warp_size > chunk_lanes) threads.add(first / chunk_lanes + 1, lanes >> chunk_lanes);
  }
  ThreadSet threads_of(unsigned warp, LaneMask lanes) const {
    ThreadSet threads;
    add_lanes(threads, warp, lanes);
    return threads;
  }
  /// Calls `visit(warp, lanes)` for each warp that has threads in the set.
  template <class Visit>
  void for_each_warp(const ThreadSet& threads, Visit&& visit) const {
    for (const unsigned chunk : threads.chunks()) {
      if (warp_size == chunk_lanes) [[likely]] {
        visit(chunk, LaneMask{threads.masks[chunk]});
      } else if (warp_size < chunk_lanes || chunk % 2 == 0 || threads.mask(chunk - 1) == 0) {
        for (unsigned warp = warp_of(chunk * chunk_lanes); first_thread(warp) < (chunk + 1) * chunk_lanes; ++warp) {
          if (const LaneMask lanes = lanes_of(threads, warp); lanes != 0) visit(warp, lanes);
        }
      }
    }
  }

  template <class... Parameters, class... Arguments>
  void notify(void (Monitor::*event)(Parameters...), const Arguments&... arguments) {
    for (Monitor* monitor : monitors) (monitor->*event)(arguments...);
  }

  /// For an event after which a monitor may want to see every step.
  template <class... Parameters, class... Arguments>
  void consult(void (Monitor::*event)(Parameters...), const Arguments&... arguments) {
    for (Monitor* monitor : monitors) {
      (monitor->*event)(arguments...);
      if (monitor->wants_steps()) [[unlikely]]
        watch_steps = true;
    }
  }

  /// A thread of this block, or of the one with linear index `in_block`, at `code`, reached through `through_call`.
  Site site(isa::CodePoint code, unsigned thread, std::uint32_t through_call, std::uint64_t in_block) const;
  /// A thread of the running gang.
  Site site(const Step& step, unsigned thread) const;
  Site site(const ThreadPosition& position) const {
    return site(position.step->code, position.thread, position.user_call, index);
  }
  Finding finding(FindingKind kind, Cause cause, std::vector<Site> sites, Severity severity = Severity::error) const;

  /// The rank of the block that a shared region belongs to.
  unsigned rank_of(const Region& shared) const { return program.reaches_peers ? address::rank_of(shared.base) : rank; }

  [[noreturn]] void stop(Finding reason);

  LaunchContext& context;
  const Program& program;
  Cluster& cluster;
  const unsigned rank;  ///< In its cluster.
  const unsigned thread_count, warp_size, warp_shift;
  ThreadSet all_threads;
  const GuardFilter filter = guard_filter();
  const PatternScans scans = pattern_scans();

  std::uint64_t index = 0;
  std::vector<Warp> warps;
  ThreadSet live;
  unsigned live_count = 0;
  std::uint32_t user_call = 0;  ///< Of the running gang.
  std::uint64_t clock = 0;
  BlockMemory memory;
  PendingSums pending_sums;

  std::vector<Monitor*> monitors;
  bool watch_steps = false;  ///< Some monitor wants them.
  unsigned journals = 0;     ///< Among the monitors.
  Findings findings;
  std::optional<Finding> fault;

 private:
  void run_guarded(const Step& step, const ThreadSet& active);
  void fill_input(const ValueInfo& value);
  void run_fixed(const std::vector<Step>& steps);

  Pages registers_;
  std::vector<const ValueInfo*> block_inputs_;
};

}  // namespace warpsim::sim
