#include "sim/memory/global_memory.h"

#include <algorithm>
#include <new>
#include <utility>

namespace warpsim::sim {
namespace {

constexpr std::uint64_t heap_granule = 16;
std::uint64_t heap_cost(std::uint64_t size) {
  return (std::max<std::uint64_t>(size, 1) + heap_granule - 1) & -heap_granule;
}

std::uint64_t window_of(const Allocation& allocation) {
  return (allocation.region.base - address::first_global) >> address::global_window_bits;
}

}  // namespace

Allocation::Allocation(Address base, std::uint64_t size, std::string name, unsigned element_bytes, Owner made_by)
    : label(std::move(name)),
      region{.base = base, .size = size, .allocation = this, .name = label, .element_bytes = element_bytes},
      owner(made_by),
      definedness(size) {}

void Allocation::release() {
  storage = {};
  definedness.release();
}

GlobalMemory::GlobalMemory() : windows_(most_windows * sizeof(void*), Pages::Use::sparse) {}

Allocation& GlobalMemory::allocate(std::uint64_t size, std::string label, unsigned element_bytes,
                                   Allocation::Owner owner) {
  if (size > limits::allocation_bytes) throw std::bad_alloc();
  Pages storage(size);
  const std::scoped_lock lock(mutex_);
  std::uint64_t window = allocations_.size();
  if (freed_.size() > quarantine + unreleased_.size()) {
    window = window_of(*freed_.front());
    freed_.pop_front();
  } else if (window == most_windows) {
    throw std::bad_alloc();
  } else {
    allocations_.emplace_back();
  }
  const Address base = address::first_global + (window << address::global_window_bits);
  auto allocation = std::make_unique<Allocation>(base, size, std::move(label), element_bytes, owner);
  allocation->storage = std::move(storage);
  allocation->region.bytes = allocation->storage.data();
  windows_.data<std::atomic<Allocation*>>()[window] = allocation.get();
  allocations_[window] = std::move(allocation);
  maybe_live_.push_back(window);
  ++maybe_undefined_;
  return *allocations_[window];
}

Allocation& GlobalMemory::map_host(void* bytes, std::uint64_t size, std::string label) {
  const auto base = reinterpret_cast<Address>(bytes);
  // The host may reuse the addresses of mappings that have ended.
  auto stale = mapped_.lower_bound(base);
  if (stale != mapped_.begin() && std::prev(stale)->second->region.holds(base - std::prev(stale)->first, 1)) --stale;
  while (stale != mapped_.end() && stale->first < base + size) {
    stale = stale->second->freed ? mapped_.erase(stale) : std::next(stale);
  }
  auto& allocation = mapped_[base];
  allocation = std::make_unique<Allocation>(base, size, std::move(label), 0, Allocation::Owner::mapped);
  allocation->region.bytes = static_cast<std::byte*>(bytes);
  allocation->definedness.define_all();
  return *allocation;
}

void GlobalMemory::free(Allocation& allocation) {
  const std::scoped_lock lock(mutex_);
  allocation.freed = true;
  if (allocation.owner == Allocation::Owner::mapped) return;
  freed_.push_back(&allocation);
  unreleased_.push_back(&allocation);
}

void GlobalMemory::release_freed() {
  for (Allocation* allocation : unreleased_) allocation->release();
  unreleased_.clear();
}

void GlobalMemory::suspend(Allocation& allocation) {
  allocation.freed = allocation.is_suspended = true;
  allocation.release();
}

void GlobalMemory::resume(Allocation& allocation) {
  allocation.storage = Pages(allocation.region.size);
  allocation.region.bytes = allocation.storage.data();
  allocation.definedness.undefine_all();
  allocation.freed = allocation.is_suspended = false;
  note_undefined();
}

void GlobalMemory::set_hidden(Allocation& allocation, bool is_hidden) {
  allocation.is_hidden = is_hidden;
  if (allocation.owner != Allocation::Owner::mapped)
    windows_.data<std::atomic<Allocation*>>()[window_of(allocation)] = is_hidden ? nullptr : &allocation;
}

Allocation* GlobalMemory::find_mapped(Address at) const {
  constexpr std::uint64_t overrun = 4096;
  const auto after = mapped_.upper_bound(at);
  if (after == mapped_.begin()) return nullptr;
  Allocation& allocation = *std::prev(after)->second;
  return !allocation.is_hidden && at - allocation.region.base < allocation.region.size + overrun ? &allocation
                                                                                                 : nullptr;
}

Address GlobalMemory::heap_allocate(std::uint64_t size) {
  const std::scoped_lock lock(mutex_);
  if (size > heap_limit_ || heap_used_ + heap_cost(size) > heap_limit_) return 0;
  try {
    const Address base = allocate(size, "malloc", 0, Allocation::Owner::device_heap).region.base;
    heap_used_ += heap_cost(size);
    return base;
  } catch (const std::bad_alloc&) {
    return 0;
  }
}

bool GlobalMemory::heap_free(Address base) {
  const std::scoped_lock lock(mutex_);
  Allocation* allocation = find(base);
  if (allocation == nullptr || allocation->region.base != base || allocation->freed ||
      allocation->owner != Allocation::Owner::device_heap) {
    return false;
  }
  heap_used_ -= heap_cost(allocation->region.size);
  free(*allocation);
  return true;
}

void GlobalMemory::clear_heap() {
  for (const std::uint32_t window : maybe_live_) heap_free(allocations_[window]->region.base);
  release_freed();
}

void GlobalMemory::settle_definedness(std::span<const Address> likely) {
  note_undefined();
  for (const Address at : likely) {
    if (Allocation* const allocation = find(at)) allocation->definedness.update_complete();
  }
  constexpr std::size_t turns = 32;
  for (std::size_t left = std::min(turns, maybe_live_.size()); left != 0; --left) {
    Allocation& allocation = *allocations_[maybe_live_.front()];
    allocation.definedness.update_complete();
    if (!allocation.freed || allocation.is_suspended) maybe_live_.push_back(maybe_live_.front());
    maybe_live_.pop_front();
  }
}

void GlobalMemory::define_everything() {
  const auto first = maybe_live_.end() - std::min(std::exchange(maybe_undefined_, 0), maybe_live_.size());
  const auto is_gone = [&](std::uint32_t window) {
    return allocations_[window]->freed && !allocations_[window]->is_suspended;
  };
  std::for_each(first, maybe_live_.end(),
                [&](std::uint32_t window) { allocations_[window]->definedness.define_all(); });
  maybe_live_.erase(std::remove_if(first, maybe_live_.end(), is_gone), maybe_live_.end());
}

}  // namespace warpsim::sim
