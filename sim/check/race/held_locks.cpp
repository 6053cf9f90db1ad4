#include "sim/check/race/held_locks.h"

#include <algorithm>

namespace warpsim::sim {

template <class Visit>
void HeldLocks::for_each_lock(const ThreadSet& threads, Visit&& visit) {
  for (const unsigned chunk : holders_.chunks()) {
    for (const unsigned lane : SetBits{holders_.masks[chunk] & threads.mask(chunk)})
      std::ranges::for_each(locks_[chunk * chunk_lanes + lane], visit);
  }
}

std::span<const HeldLocks::Lock> HeldLocks::of(unsigned thread) const {
  return holders_.contains(thread) ? locks_[thread] : std::span<const Lock>();
}

void HeldLocks::clear() {
  holders_.for_each([&](unsigned thread) { locks_[thread].clear(); });
  holders_.clear();
}

void HeldLocks::take(unsigned thread, Address address, std::uint64_t now) {
  // A slot that is claimed for good looks like a lock that is never released, and a thread may claim millions.
  constexpr std::size_t most_held = 8;
  locks_.resize(threads_);
  std::vector<Lock>& held = locks_[thread];
  if (held.size() == most_held) held.erase(held.begin());
  held.push_back({address, now});
  holders_.insert(thread);
}

void HeldLocks::note_fence(const ThreadSet& threads, bool block_scope) {
  for_each_lock(threads, [&](Lock& lock) {
    lock.has_block_fence = true;
    lock.has_device_fence |= !block_scope;
  });
}

void HeldLocks::note_access(const ThreadSet& threads, std::uint64_t now) {
  for_each_lock(threads, [&](Lock& lock) {
    if (!lock.has_block_fence) lock.unfenced_for_block = now;
    if (!lock.has_device_fence) lock.unfenced_for_device = now;
  });
}

std::optional<HeldLocks::Lock> HeldLocks::release(unsigned thread, Address address) {
  if (!holders_.contains(thread)) return std::nullopt;
  std::vector<Lock>& held = locks_[thread];
  const auto found = std::ranges::find(held, address, &Lock::address);
  if (found == held.end()) return std::nullopt;
  const Lock lock = *found;
  held.erase(found);
  if (held.empty()) holders_.remove(thread / chunk_lanes, ChunkMask{1} << thread % chunk_lanes);
  return lock;
}

}  // namespace warpsim::sim
