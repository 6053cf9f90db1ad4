#pragma once

#include <unordered_map>

#include "sim/block/block.h"
#include "sim/check/race/vector_clock.h"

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
/// The block has one clock, which ticks at each recorded access. Barriers and `__syncwarp` only raise a *floor*: a time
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
    bool awaits_fence() const { return !awaits_block_fence.empty() || !awaits_device_fence.empty(); }
  };
  enum class Using : std::uint8_t { all_acquired, only_fenced };

  explicit HappensBefore(const Block& block) : block_(block), warps_(block.warps.size()) {}

  void start_block();
  void tick() { ++now_; }
  std::uint64_t now() const { return now_; }
  /// All that the block did up to this time came before a barrier.
  std::uint64_t floor() const { return floor_; }
  /// The same for writes to one space. It lags only where a shader's barrier leaves that space out.
  std::uint64_t write_floor(isa::Space space) const { return write_floors_[space == isa::Space::shared]; }

  /// Those of the `lanes` that made an earlier access which nothing orders before what `thread` does now.
  LaneMask unordered(const Moment& earlier, LaneMask lanes, unsigned thread, Using news = Using::all_acquired) const;
  /// The latest time that a thread has learnt for a key of clock_keys.h.
  std::uint64_t time_known(unsigned thread, std::uint64_t key) const;
  bool awaits_fence(unsigned thread) const {
    return block_acquired_.awaits_fence() || (!threads_.empty() && threads_[thread].acquired.awaits_fence());
  }

  void pass_block_barrier(isa::OrderedMemory memory);
  void order_lanes(const ThreadSet& threads);
  void fence(const Step& step, const ThreadSet& threads);
  void arrive(unsigned barrier, const ThreadSet& threads);
  void depart(unsigned barrier, const ThreadSet& waiters);
  /// After an access to an mbarrier object.
  void operate_memory_barrier(const Access& access);

  bool may_release() const { return !threads_.empty() || !block_released_.to_block.empty(); }
  Released released_by(unsigned thread, const AccessForm& write);
  void acquire(unsigned thread, const Acquired& news) { clocks_of(thread).acquired |= news; }

 private:
  struct ThreadClocks {
    Acquired acquired;
    Released released;
  };
  struct WarpClocks {
    std::uint64_t floor = 0;
    std::vector<std::uint64_t> lane_times;  // By observing lane, then by lane; made by a partial __syncwarp.
    Released released;                      // By any of its lanes: it spreads at their next synchronisation.
  };
  struct Phases {
    VectorClock current, completed;
  };

  ThreadClocks& clocks_of(unsigned thread);
  LaneMask unordered_in_block(const Moment& earlier, LaneMask lanes, unsigned thread) const;
  LaneMask unknown_to(const VectorClock& known, const Moment& earlier, LaneMask lanes) const;
  VectorClock known_to(unsigned warp, LaneMask lanes);
  VectorClock copies_of(unsigned warp, LaneMask lanes) const;
  void acquire(const ThreadSet& threads, const VectorClock& news);
  void complete_acquiring(unsigned thread, bool block_scope);

  const Block& block_;
  std::uint64_t now_ = 0, floor_ = 0;
  std::array<std::uint64_t, 2> write_floors_{}, last_fences_{};  // Of global memory, then of shared.
  bool is_plain_ = true;  // Nothing but the block's floors has moved since the block started.
  std::vector<WarpClocks> warps_;
  std::vector<ThreadClocks> threads_;  // Empty until one of them has any.
  Acquired block_acquired_;
  Released block_released_;
  std::array<VectorClock, hardware::barriers_per_block> named_barriers_;
  std::unordered_map<Address, Phases> memory_barriers_;
};

}  // namespace warpsim::sim
