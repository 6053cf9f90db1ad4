#include <algorithm>
#include <numeric>

#include "sim/memory/global_memory.h"

namespace warpsim::sim {

struct MemorySnapshot {
  struct Contents {
    Address base;
    std::vector<std::byte> bytes, defined;  // `defined` is empty if all is.
  };

  std::vector<Contents> live;
  std::size_t windows = 0, freed = 0;
  std::uint64_t heap_used = 0;
};

std::shared_ptr<const MemorySnapshot> GlobalMemory::snapshot() const {
  auto copy = std::make_shared<MemorySnapshot>(MemorySnapshot{{}, allocations_.size(), freed_.size(), heap_used_});
  const auto save = [&](Allocation& allocation) {
    if (allocation.freed) return;
    const Region& region = allocation.region;
    auto& contents =
        copy->live.emplace_back(MemorySnapshot::Contents{region.base, {region.bytes, region.bytes + region.size}, {}});
    Definedness& definedness = allocation.definedness;
    if (!definedness.complete()) contents.defined.assign(definedness.bits(), definedness.bits() + region.size);
  };
  for (const auto& allocation : allocations_) save(*allocation);
  for (const auto& [base, allocation] : mapped_) save(*allocation);
  return copy;
}

void GlobalMemory::restore(const MemorySnapshot& snapshot) {
  release_freed();
  freed_.resize(std::min(freed_.size(), snapshot.freed));
  for (; allocations_.size() > snapshot.windows; allocations_.pop_back()) {
    windows_.data<std::atomic<Allocation*>>()[allocations_.size() - 1] = nullptr;
  }
  maybe_live_.resize(allocations_.size());
  std::iota(maybe_live_.begin(), maybe_live_.end(), 0);
  note_undefined();
  heap_used_ = snapshot.heap_used;
  for (const MemorySnapshot::Contents& contents : snapshot.live) {
    Allocation& allocation = *find(contents.base);
    if (allocation.freed.exchange(false)) {
      allocation.storage = Pages(allocation.region.size);
      allocation.region.bytes = allocation.storage.data();
    }
    std::ranges::copy(contents.bytes, allocation.region.bytes);
    if (contents.defined.empty()) {
      allocation.definedness.define_all();
    } else {
      std::ranges::copy(contents.defined, allocation.definedness.bits_to_undefine());
    }
  }
}

}  // namespace warpsim::sim
