#include "frontend/host/memory/memory.h"

#include <fmt/core.h>

#include "frontend/support/text.h"

namespace warpsim::host {
namespace {

bool is_on_device(const Block& block) { return block.kind == MemoryKind::device && !block.access; }

}  // namespace

void* Memory::allocate(Block block) {
  if (block.bytes == 0) return nullptr;
  const std::uint64_t room = device_.hardware().memory_bytes - (is_on_device(block) ? used_bytes_[block.device] : 0);
  if (block.bytes > room) {
    throw CallFailure{Error::out_of_memory,
                      fmt::format("{} are more than the device has", support::counted(block.bytes, "byte"))};
  }
  if (const Pool* pool = block.pool.get(); pool != nullptr && pool->most_bytes != 0)
    require(pool->used.current + block.bytes <= pool->most_bytes, "the pool is full", Error::out_of_memory);
  if (block.kind != MemoryKind::device) {
    HostPages storage(block.bytes);
    const sim::Address start = address_of(storage.start());
    adopt(pointer_to(start), std::move(block));
    host_storage_.emplace(start, std::move(storage));
    return pointer_to(start);
  }
  const sim::Address start = device_.allocate(block.bytes, new_label(block.function));
  if (block.is_dormant) {
    device_.suspend(start);
  } else {
    used_bytes_[block.device] += block.bytes;
    if (block.pool) block.pool->take(block.bytes);
  }
  keep(start, std::move(block));
  return pointer_to(start);
}

void Memory::adopt(void* start, Block block) {
  const sim::Address first = address_of(start);
  require(first != 0 && block.bytes != 0 && first < first_device_address && block.bytes < first_device_address - first,
          "that is not a range of host memory");
  const Block* taken = block_at(start);
  if (const auto next = blocks_.lower_bound(first); taken == nullptr && next != blocks_.end())
    taken = next->first < first + block.bytes ? &next->second : nullptr;
  require(taken == nullptr || taken->kind == MemoryKind::registered, "part of that range is CUDA's own memory");
  require(taken == nullptr && !is_reachable(start), "part of that range is registered already",
          Error::already_registered);
  device_.map_host(start, block.bytes, new_label(block.function));
  keep(first, std::move(block));
}

void Memory::abandon(const void* start) { erase(blocks_.at(address_of(start))); }

void Memory::keep(sim::Address start, Block block) {
  block.start = start;
  block.number = ++blocks_made_;
  if (block.kind != MemoryKind::device) host_blocks_.insert(start);
  blocks_.emplace(start, std::move(block));
}

void Memory::free(MemoryKind kind, void* start) {
  if (start == nullptr && kind != MemoryKind::registered) return;
  const auto at = blocks_.find(address_of(start));
  if (at == blocks_.end() || at->second.is_dormant) refuse_free(kind, start);
  Block& block = at->second;
  if (kind != (block.kind == MemoryKind::managed ? MemoryKind::device : block.kind) || block.access)
    throw CallFailure{Error::invalid_value, fmt::format("that memory is from {}", block.function)};
  if (!block.is_graphs) return erase(block);
  release(block);
  device_.suspend(block.start);
  block.is_dormant = true;
}

void Memory::refuse_free(MemoryKind kind, const void* pointer) {
  require(kind != MemoryKind::registered || pointer == nullptr || is_reachable(pointer),
          "that memory is not registered", Error::not_registered);
  const std::optional<sim::AllocationInfo> near = device_.find(address_of(pointer));
  throw CallFailure{Error::invalid_value,
                    near && near->freed ? fmt::format("`{}` has been freed already", provenance_of(near->label).name)
                                        : "the pointer is not the start of an allocation that the host made"};
}

void Memory::release(Block& block) {
  on_release(block);
  if (is_on_device(block)) used_bytes_[block.device] -= block.bytes;
  if (!block.pool) return;
  block.pool->give_back(block.bytes);
  if (!block.is_graphs) pools_with_slack_.insert(block.pool);
}

void Memory::erase(Block& block) {
  const sim::Address start = block.start;
  if (block.is_dormant) {
    device_.resume(start);
  } else {
    release(block);
  }
  names_.note_freed(label_at(start));
  device_.free(start);
  host_storage_.erase(start);
  host_blocks_.erase(start);
  blocks_.erase(start);
}

void Memory::free_all_of(const Context& owner) {
  for (auto next = blocks_.begin(); next != blocks_.end();) {
    if (Block& block = (next++)->second; block.owner == &owner) erase(block);
  }
}

void Memory::trim_pools() {
  for (const std::shared_ptr<Pool>& pool : std::exchange(pools_with_slack_, {})) pool->trim_to(pool->release_threshold);
}

void Memory::wake(const void* start) {
  const auto at = blocks_.find(address_of(start));
  require(at != blocks_.end(), "the graph's memory went when its device was reset");
  Block& block = at->second;
  require(block.is_dormant, "what the graph allocated in its last launch has not been freed");
  device_.resume(block.start);
  block.is_dormant = false;
  used_bytes_[block.device] += block.bytes;
  block.pool->take(block.bytes);
}

void Memory::disown(const void* start) {
  const auto at = blocks_.find(address_of(start));
  if (at == blocks_.end()) return;
  at->second.is_graphs = false;
  if (at->second.is_dormant) erase(at->second);
}

const Block* Memory::block_at(const void* pointer) const {
  const auto after = blocks_.upper_bound(address_of(pointer));
  if (after == blocks_.begin()) return nullptr;
  const Block& block = std::prev(after)->second;
  return address_of(pointer) - block.start < block.bytes ? &block : nullptr;
}

bool Memory::is_reachable(const void* pointer) const {
  const std::optional<sim::AllocationInfo> near = device_.find(address_of(pointer));
  return near && !near->freed && address_of(pointer) - near->base < near->size;
}

std::vector<sim::Address> Memory::out_of_reach(int device, DeviceSet peers) const {
  const auto is_in_reach = [&](const Block& block) {
    if (block.access) return block.access->test(device);
    if (block.kind != MemoryKind::device || block.device == device) return true;
    return block.pool ? block.pool->peers.test(device) : peers.test(block.device);
  };
  std::vector<sim::Address> starts;
  for (const auto& [start, block] : blocks_) {
    if (!is_in_reach(block)) starts.push_back(start);
  }
  return starts;
}

std::string Memory::label_at(sim::Address address) const {
  const std::optional<sim::AllocationInfo> near = device_.find(address);
  return near ? near->label : "";
}

std::string Memory::new_label(const char* function) { return names_.add(function, current_call_stack()); }

}  // namespace warpsim::host
