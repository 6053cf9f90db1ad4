#pragma once

#include <atomic>
#include <mutex>
#include <unordered_map>
#include <unordered_set>

#include "sim/check/race/happens_before.h"
#include "sim/check/race/held_locks.h"

// Release and acquire. A *flag* is any memory that a volatile or atomic write has released through: a flag proper, a
// counter or a lock. It holds a vector clock, which whoever reads it acquires. An atomic update adds to that clock, and
// so continues what PTX calls a release sequence. Another thread's store replaces it.
namespace warpsim::sim {

struct Flag {
  VectorClock released;
  std::uint64_t last_writer = 0;
  std::uint32_t replacements = 0;  ///< In a block's own table: those of the device's entry, when this one was written.
  bool is_lock = false;            ///< It was released by a thread that had taken it by compare-and-swap.
};

/// What has been released to the whole device.
struct DeviceFlags {
  explicit DeviceFlags(const Program& program);

  /// The bytes that one entry stands for: the narrowest volatile or atomic access of the kernel.
  unsigned granule = 8;
  /// If no fence or atomic has it, a block needs no table of its own for flags that the device has.
  bool has_block_scope = false;
  std::atomic<bool> has_unfenced_lock = false;  ///< Some lock has been released that was used before a fence.
  /// Until then nobody needs the mutex. Where a store may replace a clock it is set from the start, since a reader
  /// must get the clock that belongs to the value that it read.
  std::atomic<bool> is_in_use = false;
  std::mutex mutex;
  std::unordered_map<Address, Flag> by_address;
  std::unordered_set<const Region*> regions;  ///< Those that hold any.
};

/// The flags and locks of one block.
class Flags {
 public:
  Flags(const Block& block, HappensBefore& order, DeviceFlags& device);

  void start_block();
  /// Around a volatile or atomic access. Other blocks' such accesses may have to wait in between.
  void before_access(const Access& access);
  /// After it: whether it may acquire or release anything. If so, `after_access` must follow.
  bool has_work(const Access& access);
  /// `is_recorded`: the access is in the shadow, so that others may be judged against it.
  void after_access(const Access& access, bool is_recorded);

  HeldLocks& locks() { return locks_; }
  const HeldLocks& locks() const { return locks_; }
  bool has_unfenced_lock() const { return device_.has_unfenced_lock.load(std::memory_order_relaxed); }
  /// Those of the `lanes` that made an earlier access under a lock that `thread` holds now, before they had fenced.
  LaneMask unfenced_under_lock(const Moment& earlier, LaneMask lanes, unsigned thread) const;

 private:
  void acquire(const Access& access, unsigned thread);
  void release(const Access& access, unsigned thread, const std::optional<HeldLocks::Lock>& unlocked);
  HappensBefore::Released released_by(const Access& access, unsigned thread,
                                      const std::optional<HeldLocks::Lock>& unlocked);
  void replace(Address at, std::uint64_t writer);
  Flag* on_device(Address at);
  Flag* in_block(Address at, const Flag* device_entry);

  const Block& block_;
  HappensBefore& order_;
  DeviceFlags& device_;
  std::unique_lock<std::mutex> device_lock_;  // Held during an access that can reach other blocks.
  std::unordered_map<Address, Flag> by_address_;
  HeldLocks locks_;
  bool is_recorded_ = false;  // The current access.
  ThreadSet lockers_;         // Those whose current access takes a lock if it succeeds.
};

}  // namespace warpsim::sim
