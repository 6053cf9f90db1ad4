#pragma once

#include <optional>
#include <span>
#include <vector>

#include "sim/ir/threads.h"

namespace warpsim::sim {

/// The locks that a block's threads have taken by compare-and-swap, and what they did under each before they fenced.
class HeldLocks {
 public:
  struct Lock {
    Address address = 0;
    std::uint64_t taken = 0;
    /// Times of the last access with no fence of that scope since `taken`; 0 if there was none.
    std::uint64_t unfenced_for_block = 0, unfenced_for_device = 0;
    bool has_block_fence = false, has_device_fence = false;
  };

  explicit HeldLocks(unsigned threads) : threads_(threads) {}

  bool empty() const { return holders_.empty(); }
  std::span<const Lock> of(unsigned thread) const;

  void clear();
  void take(unsigned thread, Address address, std::uint64_t now);
  void note_fence(const ThreadSet& threads, bool block_scope);
  void note_access(const ThreadSet& threads, std::uint64_t now);
  /// None if the thread does not hold it.
  std::optional<Lock> release(unsigned thread, Address address);

 private:
  template <class Visit>
  void for_each_lock(const ThreadSet& threads, Visit&& visit);

  const unsigned threads_;
  ThreadSet holders_;
  std::vector<std::vector<Lock>> locks_;  // By thread, oldest first.
};

}  // namespace warpsim::sim
