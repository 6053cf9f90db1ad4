#include "frontend/host/memory.h"

#include <fmt/core.h>

#include <cstring>

#include "frontend/host/failure.h"
#include "frontend/support/text.h"

namespace warpsim::host {
namespace {

constexpr sim::Address first_device_address = sim::Address{1} << 48;
constexpr std::size_t host_alignment = 256;

bool is_empty(Extent extent) { return extent.width == 0 || extent.height == 0 || extent.depth == 0; }

std::byte* row_of(Layout layout, std::size_t row, std::size_t layer) {
  return static_cast<std::byte*>(
      pointer_to(address_of(layout.start) + layer * layout.layer_pitch + row * layout.row_pitch));
}

template <class Visit>
void for_each_row(Extent extent, Visit visit) {
  for (std::size_t layer = 0; layer < extent.depth; ++layer) {
    for (std::size_t row = 0; row < extent.height; ++row) visit(row, layer);
  }
}

}  // namespace

void* Memory::allocate(MemoryKind kind, std::size_t bytes, const char* function) {
  if (bytes == 0) return nullptr;
  if (bytes > device_.hardware().memory_bytes - used_bytes_) {
    throw CallFailure{Error::out_of_memory,
                      fmt::format("{} are more than the device has", support::counted(bytes, "byte"))};
  }
  Block block{kind, bytes, function};
  sim::Address start = 0;
  if (kind == MemoryKind::device) {
    start = device_.allocate(bytes, new_label(function));
  } else {
    // calloc leaves untouched pages uncommitted. The slack also keeps an overrun out of the next allocation.
    block.storage.reset(std::calloc(bytes + 2 * host_alignment, 1));
    if (!block.storage) throw std::bad_alloc();
    start = (address_of(block.storage.get()) / host_alignment + 1) * host_alignment;
    device_.map_host(pointer_to(start), bytes, new_label(function));
  }
  used_bytes_ += bytes;
  blocks_.emplace(start, std::move(block));
  return pointer_to(start);
}

void Memory::register_host(void* start, std::size_t bytes, const char* function) {
  const sim::Address first = address_of(start);
  require(first != 0 && bytes != 0 && first < first_device_address && bytes < first_device_address - first,
          "that is not a range of host memory");
  const auto next = blocks_.lower_bound(first);
  require(!is_reachable(start) && (next == blocks_.end() || next->first >= first + bytes),
          "part of that range is registered already", Error::already_registered);
  device_.map_host(start, bytes, new_label(function));
  blocks_.emplace(first, Block{MemoryKind::registered, bytes, function});
}

void Memory::free(MemoryKind kind, void* start) {
  if (start == nullptr && kind != MemoryKind::registered) return;
  const auto at = blocks_.find(address_of(start));
  if (at == blocks_.end()) {
    require(kind != MemoryKind::registered, "that memory is not registered", Error::not_registered);
    const std::optional<sim::AllocationInfo> near = device_.find(address_of(start));
    throw CallFailure{Error::invalid_value,
                      near && near->freed ? fmt::format("`{}` has been freed already", provenance_of(near->label).name)
                                          : "the pointer is not the start of an allocation"};
  }
  const MemoryKind actual = at->second.kind;
  if (kind != (actual == MemoryKind::managed ? MemoryKind::device : actual)) {
    throw CallFailure{Error::invalid_value, fmt::format("that memory is from {}", at->second.function)};
  }
  names_.note_freed(label_at(at->first));
  device_.free(at->first);
  if (actual != MemoryKind::registered) used_bytes_ -= at->second.bytes;
  blocks_.erase(at);
}

bool Memory::is_reachable(const void* pointer) const {
  const std::optional<sim::AllocationInfo> near = device_.find(address_of(pointer));
  return near && !near->freed && address_of(pointer) - near->base < near->size;
}

MemoryKind Memory::kind_of(const void* pointer, std::size_t bytes) {
  require(pointer != nullptr, "a pointer is null");
  const sim::Address address = address_of(pointer);
  if (address < first_device_address && !is_reachable(pointer)) return MemoryKind::pageable;
  const std::optional<sim::AllocationInfo> near = device_.find(address);
  if (!near) throw CallFailure{Error::invalid_value, fmt::format("address {:#x} is in no allocation", address)};
  if (near->freed)
    throw CallFailure{Error::invalid_value, fmt::format("`{}` has been freed", provenance_of(near->label).name)};
  const std::uint64_t offset = address - near->base;
  if (offset > near->size || bytes > near->size - offset) {
    throw CallFailure{Error::invalid_value,
                      fmt::format("{} at offset {} do not fit in `{}`, which has {}", support::counted(bytes, "byte"),
                                  static_cast<std::int64_t>(offset), provenance_of(near->label).name,
                                  support::counted(near->size, "byte"))};
  }
  if (address >= first_device_address) return MemoryKind::device;
  // What is mapped but was not asked for is a __managed__ variable.
  const auto block = blocks_.find(near->base);
  return block == blocks_.end() ? MemoryKind::managed : block->second.kind;
}

MemoryKind Memory::kind_of(Layout layout, Extent extent) {
  require(extent.width <= layout.row_pitch, "the width is greater than the pitch");
  using Wide = unsigned __int128;
  const Wide rows = Wide{extent.height - 1} * layout.row_pitch + extent.width;
  const Wide layers = Wide{extent.depth - 1} * layout.layer_pitch;
  require(rows < first_device_address && layers < first_device_address, "the size is absurdly large");
  require(extent.depth == 1 || rows <= layout.layer_pitch, "the height is greater than that of a layer");
  return kind_of(layout.start, rows + layers);
}

void Memory::copy(Layout to, Layout from, Extent extent, Direction direction) {
  if (is_empty(extent)) return;
  const MemoryKind to_kind = kind_of(to, extent), from_kind = kind_of(from, extent);
  const bool both = direction == Direction::on_device;
  require(to_kind != MemoryKind::pageable || !(both || direction == Direction::to_device),
          "the direction is to the device, but the destination, which comes first, is host memory");
  require(from_kind != MemoryKind::pageable || !(both || direction == Direction::to_host),
          "the direction is from the device, but the source, which comes second, is host memory");
  for_each_row(extent, [&](std::size_t row, std::size_t layer) {
    std::byte* const target = row_of(to, row, layer);
    const std::byte* source = row_of(from, row, layer);
    if (to_kind == MemoryKind::device && from_kind == MemoryKind::device) {
      device_.copy(address_of(target), address_of(source), extent.width);
    } else if (to_kind == MemoryKind::device) {
      device_.write(address_of(target), {source, extent.width});
    } else {
      if (from_kind == MemoryKind::device) source = device_.read(address_of(source), extent.width).data();
      std::memmove(target, source, extent.width);
    }
  });
}

void Memory::fill(Layout to, int value, Extent extent) {
  if (is_empty(extent)) return;
  require(kind_of(to, extent) != MemoryKind::pageable, "that is host memory");
  for_each_row(extent, [&](std::size_t row, std::size_t layer) {
    device_.fill(address_of(row_of(to, row, layer)), static_cast<std::byte>(value), extent.width);
  });
}

std::string Memory::label_at(sim::Address address) const {
  const std::optional<sim::AllocationInfo> near = device_.find(address);
  return near ? near->label : "";
}

std::string Memory::new_label(const char* function) { return names_.add(function, current_call_stack()); }

}  // namespace warpsim::host
