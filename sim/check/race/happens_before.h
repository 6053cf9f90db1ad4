#pragma once

#include <unordered_map>

#include "sim/block/block.h"
#include "sim/check/race/clock_keys.h"
#include "sim/check/race/clock_search.h"

namespace warpsim::sim {

/// An access by one warp to one word, as the shadow remembers it.
struct Moment {
  std::uint64_t block = 0, time = 0;
  unsigned warp = 0;
  Address word = 0;  ///< Generic.
  bool is_write = false, is_strong = false;
};

/// The order that synchronisation gives the threads of one block, with respect to each other and to other blocks.
///
/// The block has one clock, which ticks at each recorded access. Barriers, `__syncwarp` and an mbarrier that
/// all the threads use only raise a *floor*: a time
/// before which everything is ordered. Vector clocks come into being where a kernel uses anything finer. Flags carries
/// them from one thread to another through memory.
class HappensBefore {
 public:
  /// What a thread's next volatile or atomic write passes on: all that came before its last fence of each scope.
  struct Released {
    VectorClock to_block, to_device;
    Released& operator|=(const Released& other);
  };
  /// What a thread has learnt from others. All of it orders accesses, since CUDA code customarily leaves out the
  /// acquiring fence. Where that fence is asked for, news stays apart until one of wide enough scope has run.
  struct Acquired {
    VectorClock fenced, awaits_block_fence, awaits_device_fence;
    Acquired& operator|=(const Acquired& other);
    VectorClock all() const { return fenced | awaits_block_fence | awaits_device_fence; }
    bool empty() const { return fenced.empty() && !awaits_fence(); }
    bool awaits_fence() const { return !awaits_block_fence.empty() || !awaits_device_fence.empty(); }
  };
  enum class Using : std::uint8_t { all_acquired, only_fenced };

  HappensBefore(const Block& block, Births& births)
      : block_(block), births_(births), search_(births), warps_(block.warps.size()) {}

  void start_block();
  void tick() { ++now_; }
  /// These threads make a recorded access now, which may be part of an asynchronous copy.
  void note_access(const ThreadSet& threads, bool is_copy) {
    if (!memory_barriers_.empty()) note_last_accesses(threads, is_copy);
  }
  std::uint64_t now() const { return now_; }
  /// All that the block did up to this time came before a barrier.
  std::uint64_t floor() const { return floor_; }
  /// The same for writes to one space. It lags only where a shader's barrier leaves that space out.
  std::uint64_t write_floor(isa::Space space) const { return write_floors_[space == isa::Space::shared]; }

  /// All that the warp did up to this time came before a `__syncwarp` of all its lanes.
  std::uint64_t warp_floor(unsigned warp) const { return warps_[warp].floor; }
  /// Every lane of the warp knows that all the block did up to this time came before an mbarrier's phase.
  std::uint64_t phase_floor(unsigned warp) const { return warps_[warp].phase_floor; }
  /// Every lane of the warp has seen the end of the asynchronous copies that were started up to this time.
  std::uint64_t copies_floor(unsigned warp) const { return warps_[warp].copies_floor; }
  /// Every thread has seen the end of the asynchronous copies that were started up to this time.
  std::uint64_t copies_floor() const { return copies_floor_; }

  /// Those of the `lanes` that made an earlier access which nothing orders before what `thread` does now.
  LaneMask unordered(const Moment& earlier, LaneMask lanes, unsigned thread, Using news = Using::all_acquired) {
    if (earlier.block == block_.index) lanes = unordered_in_block(earlier, lanes, thread);
    return lanes == 0 || !has_acquired(thread) ? lanes : not_acquired(earlier, lanes, thread, news);
  }
  /// Whether all that another block did up to a time is ordered and fenced before all that this one does now.
  bool follows_block(std::uint64_t other, std::uint64_t time);
  /// Whether a thread has learnt of that time, or a later one, for a key of `block`.
  bool knows(unsigned thread, std::uint64_t block, const ClockEntry& wanted);
  /// Whether it has learnt of anything that another block has done.
  bool knows_of(unsigned thread, std::uint64_t block);
  /// Those of the `lanes` that made an earlier access which the clock does not cover.
  LaneMask not_covered(VectorClock& clock, const Moment& earlier, LaneMask lanes);
  bool may_have_acquired() const { return !block_acquired_.empty() || !with_clocks_.empty(); }
  bool has_acquired(unsigned thread) const {
    return !block_acquired_.empty() || (with_clocks_.contains(thread) && !threads_[thread].acquired.empty());
  }
  bool awaits_fence(unsigned thread) const {
    return block_acquired_.awaits_fence() ||
           (with_clocks_.contains(thread) && threads_[thread].acquired.awaits_fence());
  }

  /// `known` and `more`, with an entry about this block.
  VectorClock with_entry(clock_key::Subject subject, unsigned index, std::uint64_t time, const VectorClock& known = {},
                         const VectorClock& more = {}, Address address = 0);
  /// Some of this block's entries have gone where other blocks can acquire them.
  void note_publication() { has_published_ = true; }

  void pass_block_barrier(isa::OrderedMemory memory);
  void order_lanes(const ThreadSet& threads);
  void fence(const Step& step, const ThreadSet& threads);
  void arrive(unsigned barrier, const ThreadSet& threads);
  void depart(unsigned barrier, const ThreadSet& waiters);
  /// After an access to an mbarrier object. `home` is the order of the block that it lies in.
  void operate_memory_barrier(const Access& access, HappensBefore& home);

  /// All that is ordered before what any of these lanes does next.
  VectorClock known_to(unsigned warp, LaneMask lanes);
  void acquire(const ThreadSet& threads, const VectorClock& news);
  /// What others have fenced becomes these threads' to announce.
  void take_over(const ThreadSet& threads, const Released& released);

  bool may_release() const { return !with_clocks_.empty() || !block_released_.to_block.empty(); }
  Released released_by(unsigned thread, const AccessForm& write);
  void acquire(unsigned thread, const Acquired& news) { clocks_of(thread).acquired |= news; }

 private:
  struct ThreadClocks {
    Acquired acquired;
    Released released;
  };
  struct WarpClocks {
    std::uint64_t floor = 0, phase_floor = 0, copies_floor = 0;
    std::uint64_t last_access = 0, last_copy = 0;  // Kept once the block has an mbarrier.
    std::vector<std::uint64_t> lane_times;         // By observing lane, then by lane; made by a partial __syncwarp.
                                                   // What its lanes have fenced spreads at their next barrier.
    Released released;                             // By the whole warp at once.
    LaneMask fenced_apart = 0;                     // The lanes whose own clocks have more.
  };
  /// The threads that have done something, and by warp a time when they had not all done it yet, or only just.
  struct Turnout {
    ThreadSet threads;
    std::vector<std::uint64_t> times{};
  };
  struct Phases {
    VectorClock current, completed;
    Turnout arrived{}, tracked{};  // In the current phase.
    // The floors that the completed phases give, once all threads are `informed` of them.
    std::uint64_t floor = 0, copies_floor = 0;
    ThreadSet informed{};
  };
  struct KnownBlock {
    std::uint64_t block = 0, time = 0;
  };

  ThreadClocks& clocks_of(unsigned thread);
  void forget_thread_clocks();
  void note_last_accesses(const ThreadSet& threads, bool is_copy);
  std::uint64_t floor_of(const Turnout& turnout, std::uint64_t WarpClocks::*last) const;
  /// By program order, block barriers and `__syncwarp`.
  LaneMask unordered_in_block(const Moment& earlier, LaneMask lanes, unsigned thread) const;
  ClockQuery query_for(const Moment& earlier, LaneMask lanes) const;
  LaneMask not_acquired(const Moment& earlier, LaneMask lanes, unsigned thread, Using news);
  void search(ClockQuery& query, unsigned thread, Using news);
  VectorClock known_to_warp(unsigned warp);
  VectorClock known_to_thread(unsigned thread, const VectorClock& of_warp);
  Released released_by_warp(unsigned warp) const;
  VectorClock copies_of(unsigned warp, LaneMask lanes);
  void use_memory_barrier(HappensBefore& home, Address barrier, AccessForm::Role role, unsigned warp, LaneMask lanes,
                          bool succeeded);
  void complete_acquiring(unsigned thread, bool block_scope);

  const Block& block_;
  Births& births_;
  ClockSearch search_;
  std::uint64_t now_ = 0, floor_ = 0, copies_floor_ = 0;
  std::array<std::uint64_t, 2> write_floors_{}, last_fences_{};  // Of global memory, then of shared.
  bool is_plain_ = true;  // Nothing but the block's floors has moved since the block started.
  std::vector<WarpClocks> warps_;
  std::vector<ThreadClocks> threads_;
  ThreadSet with_clocks_;  // The others' entries of `threads_` are empty, or missing.
  Acquired block_acquired_;
  Released block_released_;
  std::array<VectorClock, hardware::barriers_per_block> named_barriers_;
  std::unordered_map<Address, Phases> memory_barriers_;

  VectorClock known_to_block_;  // The floor and `block_acquired_`; made when first needed after a barrier.
  std::array<KnownBlock, 16> known_blocks_{};  // Answers of follows_block.

  // Of the latest entry that was made.
  std::optional<KnownBlock> last_entry_;
  Birth birth_ = 0;
  bool has_published_ = false;
};

inline LaneMask HappensBefore::unordered_in_block(const Moment& earlier, LaneMask lanes, unsigned thread) const {
  if (earlier.time <= (earlier.is_write ? write_floor(address::space_of(earlier.word)) : floor_)) return 0;
  if (earlier.time <= phase_floor(block_.warp_of(thread))) return 0;
  if (earlier.warp != block_.warp_of(thread)) return lanes;
  const WarpClocks& warp = warps_[earlier.warp];
  if (earlier.time <= warp.floor) return 0;
  lanes &= ~(LaneMask{1} << block_.lane_of(thread));
  for (const unsigned lane : SetBits{warp.lane_times.empty() ? 0 : lanes}) {
    if (earlier.time <= warp.lane_times[block_.lane_of(thread) * block_.warp_size + lane])
      lanes &= ~(LaneMask{1} << lane);
  }
  return lanes;
}

}  // namespace warpsim::sim
