#pragma once

#include <atomic>
#include <mutex>
#include <unordered_map>

#include "sim/block/block.h"
#include "sim/check/knowledge.h"

namespace warpsim::sim {

/// What has been released through each address of global memory to the whole device.
struct DeviceReleases {
  std::mutex mutex;
  std::atomic<bool> any = false;
  std::unordered_map<Address, Knowledge> by_address;
};

/// An access by one warp, as the shadow remembers it.
struct Moment {
  std::uint64_t block = 0, time = 0;
  unsigned warp = 0;
  bool is_strong_write = false;
};

/// The order that synchronisation gives the threads of one block, with respect to each other and to other blocks.
///
/// The block has one clock, which ticks at each recorded access. Barriers and `__syncwarp` only raise a time before
/// which everything is ordered. Vector clocks come into being where a kernel uses anything finer.
class HappensBefore {
 public:
  HappensBefore(const Block& block, DeviceReleases& device, std::uint64_t last_time);

  /// `id` stands for the block in moments.
  void start_block(std::uint64_t id);
  /// A clock that has run out stands still, and its accesses count as ordered.
  std::uint64_t tick() { return now_ < last_time_ ? ++now_ : floor_ = now_; }
  std::uint64_t now() const { return now_; }
  /// All that the block did up to this time is ordered before what it does now.
  std::uint64_t floor() const { return floor_; }

  /// Those of the `lanes` that made an earlier access which nothing orders before what `thread` does now.
  LaneMask unordered(const Moment& earlier, LaneMask lanes, unsigned thread) const;

  void pass_block_barrier();
  void order_lanes(const ThreadSet& threads);
  void fence(const ThreadSet& threads, bool block_scope);
  void arrive(unsigned barrier, const ThreadSet& threads);
  void depart(unsigned barrier, const ThreadSet& waiters);
  /// Around a volatile or atomic access. If it may release to the device, other blocks' such accesses wait in between.
  void before_strong_access(const Access& access);
  void after_strong_access(const Access& access);

 private:
  /// What a later volatile or atomic write passes on.
  struct Fenced {
    Knowledge to_block, to_device;
    Fenced& operator|=(const Fenced& other);
  };
  struct ThreadClocks {
    Knowledge acquired;
    Fenced fenced;
  };
  struct WarpClocks {
    std::uint64_t floor = 0;
    std::vector<std::uint64_t> lane_times;  // By observing lane, then by lane; made by a partial __syncwarp.
    Fenced fenced;                          // By any of its lanes: it spreads at their next synchronisation.
  };
  struct Phases {
    Knowledge current, completed;
  };

  ThreadClocks& clocks_of(unsigned thread);
  Knowledge known_to(unsigned warp, LaneMask lanes);
  void acquire(const ThreadSet& threads, const Knowledge& news);
  void synchronise_through(const Access& access, unsigned thread, bool has_device);
  void operate_memory_barrier(const Access& access);
  bool may_release() const { return !threads_.empty() || !block_fenced_.to_block.empty(); }

  const Block& block_;
  DeviceReleases& device_;
  const std::uint64_t last_time_;
  std::uint64_t id_ = 0, now_ = 0, floor_ = 0;
  bool is_plain_ = true;  // Nothing but the block's floor has moved since the block started.
  std::vector<WarpClocks> warps_;
  std::vector<ThreadClocks> threads_;  // Empty until one of them has any.
  Knowledge block_acquired_;
  Fenced block_fenced_;
  std::array<Knowledge, hardware::barriers_per_block> named_barriers_;
  std::unordered_map<Address, Knowledge> block_releases_;
  std::unordered_map<Address, Phases> memory_barriers_;
  std::unique_lock<std::mutex> device_lock_;
};

}  // namespace warpsim::sim
