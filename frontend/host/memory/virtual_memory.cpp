#include "frontend/host/memory/virtual_memory.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <bit>

namespace warpsim::host {
namespace {

void require_granules(std::size_t bytes) {
  require(bytes != 0 && bytes % VirtualMemory::granularity == 0,
          "a size or an address is no multiple of the granularity");
}

void* map_nothing(sim::Address at, std::size_t bytes, int placement) {
  return mmap(pointer_to(at), bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | placement, -1, 0);
}

}  // namespace

PhysicalMemory PhysicalMemory::create(std::size_t bytes, int device) {
  require_granules(bytes);
  support::Descriptor file(memfd_create("warpsim", MFD_CLOEXEC));
  if (file.number() < 0 || ftruncate(file.number(), static_cast<off_t>(bytes)) != 0) throw std::bad_alloc();
  return {std::move(file), bytes, device};
}

PhysicalMemory PhysicalMemory::import(int descriptor) {
  struct stat status {};
  require(fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode), "that is no exported allocation");
  require_granules(status.st_size);
  return {support::Descriptor(fcntl(descriptor, F_DUPFD_CLOEXEC, 0)), static_cast<std::size_t>(status.st_size), 0,
          true};
}

sim::Address VirtualMemory::reserve(std::size_t bytes, std::size_t alignment, sim::Address wish) {
  require_granules(bytes);
  require(alignment == 0 || std::has_single_bit(alignment), "the alignment is no power of two");
  alignment = std::max(alignment, granularity);
  if (bytes >= first_device_address || alignment >= first_device_address) throw std::bad_alloc();
  if (wish != 0 && wish % alignment == 0 && map_nothing(wish, bytes, MAP_FIXED_NOREPLACE) != MAP_FAILED) {
    reservations_[wish] = bytes;
    return wish;
  }
  void* const wide = map_nothing(0, bytes + alignment, 0);
  if (wide == MAP_FAILED) throw std::bad_alloc();
  const sim::Address start = sim::round_up(address_of(wide), alignment);
  munmap(wide, start - address_of(wide));
  munmap(pointer_to(start + bytes), address_of(wide) + alignment - start);
  reservations_[start] = bytes;
  return start;
}

void VirtualMemory::give_back(sim::Address start, std::size_t bytes) {
  const auto at = reservations_.find(start);
  require(at != reservations_.end() && at->second == bytes, "that is not a whole range that was reserved");
  require(!overlaps_mapping(start, bytes), "part of that range is still mapped");
  munmap(pointer_to(start), bytes);
  reservations_.erase(at);
}

void VirtualMemory::map(sim::Address start, std::size_t bytes, std::shared_ptr<PhysicalMemory> physical) {
  require_granules(start);
  require_granules(bytes);
  require(bytes <= physical->bytes, "the size is greater than that of the allocation");
  require(is_reserved(start, bytes), "that range has not been reserved");
  require(!overlaps_mapping(start, bytes), "part of that range is mapped already");
  if (mmap(pointer_to(start), bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, physical->file.number(), 0) ==
      MAP_FAILED)
    throw std::bad_alloc();
  mappings_.emplace(start, Mapping{bytes, std::move(physical)});
}

void VirtualMemory::unmap(sim::Address start, std::size_t bytes) {
  const auto [first, end] = whole_mappings(start, bytes);
  mappings_.erase(first, end);
  update_blocks();
  map_nothing(start, bytes, MAP_FIXED);
}

void VirtualMemory::set_access(sim::Address start, std::size_t bytes, int device, unsigned flags) {
  require(flags <= 1 || flags == 3, "there is no such kind of access");
  for (auto [next, end] = whole_mappings(start, bytes); next != end; ++next) {
    next->second.readers[device] = flags != 0;
    next->second.writers[device] = flags == 3;
  }
  update_blocks();
}

const VirtualMemory::Mapping& VirtualMemory::mapping_at(sim::Address address) const {
  require(overlaps_mapping(address, 1), "nothing is mapped at that address");
  return std::prev(mappings_.upper_bound(address))->second;
}

bool VirtualMemory::is_reserved(sim::Address start, std::size_t bytes) const {
  for (sim::Address next = start; next - start < bytes;) {
    const auto after = reservations_.upper_bound(next);
    if (after == reservations_.begin() || next - std::prev(after)->first >= std::prev(after)->second) return false;
    next = std::prev(after)->first + std::prev(after)->second;
  }
  return true;
}

bool VirtualMemory::overlaps_mapping(sim::Address start, std::size_t bytes) const {
  const auto after = mappings_.lower_bound(start + bytes);
  return after != mappings_.begin() && std::prev(after)->first + std::prev(after)->second.bytes > start;
}

auto VirtualMemory::whole_mappings(sim::Address start, std::size_t bytes)
    -> std::pair<Mappings::iterator, Mappings::iterator> {
  const auto first = mappings_.find(start);
  auto end = first;
  std::size_t covered = 0;
  for (; covered < bytes && end != mappings_.end() && end->first == start + covered; ++end)
    covered += end->second.bytes;
  require(covered == bytes && bytes != 0, "that range is not made of whole mappings");
  return {first, end};
}

void VirtualMemory::update_blocks() {
  std::map<sim::Address, Block> wanted;
  Block* last = nullptr;
  for (const auto& [start, mapping] : mappings_) {
    if (mapping.readers.none()) continue;
    if (last != nullptr && last->start + last->bytes == start && last->access == mapping.readers) {
      last->bytes += mapping.bytes;
    } else {
      last = &(wanted[start] = {.kind = MemoryKind::device,
                                .bytes = mapping.bytes,
                                .function = "cuMemMap",
                                .device = mapping.physical->device,
                                .access = mapping.readers,
                                .start = start});
    }
  }
  for (const sim::Address start : std::exchange(blocks_, {})) {
    const Block& old = *memory_.block_at(pointer_to(start));
    const auto same = wanted.find(start);
    if (same == wanted.end() || same->second.bytes != old.bytes || same->second.access != old.access)
      memory_.abandon(pointer_to(start));
  }
  for (auto& [start, block] : wanted) {
    if (memory_.block_at(pointer_to(start)) == nullptr) memory_.adopt(pointer_to(start), std::move(block));
    blocks_.push_back(start);
  }
}

}  // namespace warpsim::host
