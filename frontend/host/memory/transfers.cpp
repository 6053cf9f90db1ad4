// The part of Memory that copies and fills.
#include <fmt/core.h>
#include <cstring>

#include "frontend/host/memory/memory.h"
#include "frontend/support/text.h"

namespace warpsim::host {
namespace {

template <class Visit>
void for_each_row(Extent extent, Visit visit) {
  for (std::size_t layer = 0; layer < extent.depth; ++layer) {
    for (std::size_t row = 0; row < extent.height; ++row) visit(Position{0, row, layer});
  }
}

void require_awake(const Memory& memory, Layout layout) {
  const Block* const block = memory.block_at(layout.start);
  require(block == nullptr || !block->is_dormant, "that memory of a graph has been freed, or is not yet allocated");
}

}  // namespace

MemoryKind Memory::kind_of(const void* pointer, std::size_t bytes) {
  require(pointer != nullptr, "a pointer is null");
  const sim::Address address = address_of(pointer);
  if (address < first_device_address && !is_reachable(pointer)) return MemoryKind::pageable;
  const std::optional<sim::AllocationInfo> near = device_.find(address);
  if (!near) throw CallFailure{Error::invalid_value, fmt::format("address {:#x} is in no allocation", address)};
  const Block* const block = block_at(pointer_to(near->base));
  if (near->freed && block == nullptr)
    throw CallFailure{Error::invalid_value, fmt::format("`{}` has been freed", provenance_of(near->label).name)};
  const std::uint64_t offset = address - near->base;
  if (offset > near->size || bytes > near->size - offset) {
    throw CallFailure{Error::invalid_value,
                      fmt::format("{} at offset {} do not fit in `{}`, which has {}", support::counted(bytes, "byte"),
                                  static_cast<std::int64_t>(offset), provenance_of(near->label).name,
                                  support::counted(near->size, "byte"))};
  }
  if (block != nullptr) return block->kind;
  // What was not asked for is a variable, and one that lies in the host's memory is __managed__.
  return address >= first_device_address ? MemoryKind::device : MemoryKind::managed;
}

MemoryKind Memory::kind_of(Layout layout, Extent extent) {
  require(extent.width <= layout.row_pitch || extent.height == 1, "the width is greater than the pitch");
  using Wide = unsigned __int128;
  const Wide rows = Wide{extent.height - 1} * layout.row_pitch + extent.width;
  const Wide layers = Wide{extent.depth - 1} * layout.layer_pitch;
  require(rows < first_device_address && layers < first_device_address, "the size is absurdly large");
  require(extent.depth == 1 || rows <= layout.layer_pitch, "the height is greater than that of a layer");
  return kind_of(layout.start, rows + layers);
}

void Memory::check(const Copy& copy) {
  if (copy.extent.is_empty()) return;
  const bool both = copy.direction == Direction::on_device;
  require(kind_of(copy.to, copy.extent) != MemoryKind::pageable || !(both || copy.direction == Direction::to_device),
          "the direction is to the device, but the destination, which comes first, is host memory");
  require(kind_of(copy.from, copy.extent) != MemoryKind::pageable || !(both || copy.direction == Direction::to_host),
          "the direction is from the device, but the source, which comes second, is host memory");
}

void Memory::check(const Fill& fill) {
  require(fill.element_bytes == 1 || fill.element_bytes == 2 || fill.element_bytes == 4,
          "an element has 1, 2 or 4 bytes");
  if (fill.extent.is_empty()) return;
  require(address_of(fill.to.start) % fill.element_bytes == 0, "the pointer is not aligned to an element");
  require(kind_of(fill.to, fill.extent) != MemoryKind::pageable, "that is host memory");
}

void Memory::copy(Layout to, Layout from, Extent extent, Direction direction) {
  if (extent.is_empty()) return;
  check(Copy{to, from, extent, direction});
  for (const Layout& side : {to, from}) require_awake(*this, side);
  const bool to_device = address_of(to.start) >= first_device_address;
  const bool from_device = address_of(from.start) >= first_device_address;
  for_each_row(extent, [&](Position row) {
    const sim::Address target = address_of(to.from(row).start);
    const auto* source = static_cast<const std::byte*>(from.from(row).start);
    note_use(source, extent.width, false);
    note_use(pointer_to(target), extent.width, true);
    if (to_device && from_device) {
      device_.copy(target, address_of(source), extent.width);
    } else if (to_device) {
      device_.write(target, {source, extent.width});
    } else {
      if (from_device) source = device_.read(address_of(source), extent.width).data();
      std::memmove(pointer_to(target), source, extent.width);
    }
  });
}

std::span<const std::byte> Memory::read(const void* from, std::size_t bytes) const {
  note_use(from, bytes, false);
  return device_.read(address_of(from), bytes);
}

std::span<std::byte> Memory::writable(const void* to, std::size_t bytes) {
  note_use(to, bytes, true);
  return device_.writable(address_of(to), bytes);
}

void Memory::fill(const Fill& fill) {
  check(fill);
  if (fill.extent.is_empty()) return;
  require_awake(*this, fill.to);
  for_each_row(fill.extent, [&](Position row) {
    const std::span<std::byte> bytes = writable(fill.to.from(row).start, fill.extent.width);
    if (fill.element_bytes == 1) {
      std::memset(bytes.data(), static_cast<int>(fill.value), bytes.size());
    } else {
      for (std::size_t at = 0; at < bytes.size(); at += fill.element_bytes)
        std::memcpy(&bytes[at], &fill.value, fill.element_bytes);
    }
  });
}

}  // namespace warpsim::host
