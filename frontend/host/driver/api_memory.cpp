// Allocating memory, and asking about it.
#include "frontend/host/cudart/properties.h"
#include "frontend/host/driver/call.h"

using namespace warpsim;
using namespace warpsim::driver;
using namespace warpsim::host;

namespace {

enum class PointerAttribute : std::uint8_t {
  owner = 1,
  memory_type,
  device_pointer,
  host_pointer,
  synchronises = 6,
  buffer_id,
  is_managed,
  device,
  is_shareable,
  range_start,
  range_bytes,
  is_mapped,
  access = 16,
  pool
};

template <class Value>
void give(void* room, Value value) {
  pointee(static_cast<Value*>(room)) = value;
}

/// For memory that CUDA does not know, each answer is zero.
void give_attribute(Context& context, int attribute, void* room, const void* pointer) {
  Memory& memory = context.memory();
  const bool is_known = memory.is_reachable(pointer);
  const MemoryKind kind = is_known ? memory.kind_of(pointer, 1) : MemoryKind::pageable;
  const sim::AllocationInfo range =
      is_known ? context.process.simulator.find(address_of(pointer)).value_or(sim::AllocationInfo{})
               : sim::AllocationInfo{};
  const Block* const found = is_known ? memory.block_at(pointer) : nullptr;
  const Block block = found != nullptr ? *found
                                       : Block{kind, 0, "", is_known ? &context : nullptr,
                                               is_known ? context.device : cudaInvalidDeviceId};
  const bool is_hosts = kind == MemoryKind::pinned || kind == MemoryKind::registered;
  using enum PointerAttribute;
  // clang-format off
  switch (static_cast<PointerAttribute>(std::clamp(attribute, 0, 0xff))) {
    case owner: return give(room, block.owner == nullptr ? nullptr : block.owner->handle);
    case memory_type: return give<unsigned>(room, !is_known ? 0 : is_hosts ? cudaMemoryTypeHost : cudaMemoryTypeDevice);
    case device_pointer: return give(room, is_known ? pointer : nullptr);
    case host_pointer: return give(room, is_hosts || kind == MemoryKind::managed ? pointer : nullptr);
    case synchronises: case is_shareable: return give(room, false);
    case buffer_id: return give(room, block.number);
    case is_managed: return give(room, kind == MemoryKind::managed);
    case device: return give(room, block.device);
    case range_start: return give(room, range.base);
    case range_bytes: return give(room, range.size);
    case is_mapped: return give(room, is_known);
    case access: return give<unsigned>(room, is_known ? cudaMemAccessFlagsProtReadWrite : cudaMemAccessFlagsProtNone);
    case pool: return give(room, block.pool ? block.pool->handle : nullptr);
  }
  // clang-format on
  throw CallFailure{Error::invalid_value, "warpsim has no such attribute"};
}

}  // namespace

WARPSIM_EXPORT CUresult cuMemAlloc_v2(void** pointer, size_t bytes) {
  return driver_call([&](Context& context) {
    require(bytes != 0, "the size is 0");
    pointee(pointer) = context.allocate(MemoryKind::device, bytes, "cuMemAlloc");
  });
}

WARPSIM_EXPORT CUresult cuMemGetAddressRange_v2(sim::Address* start, size_t* bytes, const void* pointer) {
  return driver_call([&](Context& context) {
    const std::optional<sim::AllocationInfo> range = context.process.simulator.find(address_of(pointer));
    if (!range || !context.memory().is_reachable(pointer))
      throw CallFailure{Error::not_found, "that address is in no allocation"};
    give_if_wanted(start, range->base);
    give_if_wanted(bytes, range->size);
  });
}

WARPSIM_EXPORT CUresult cuPointerGetAttribute(void* room, int attribute, const void* pointer) {
  return driver_query([&](Process& process) {
    // Programs ask this to learn whether the memory is the device's, so the answer needs no note.
    require(process.memory.is_reachable(pointer), "");
    give_attribute(*process.gpu(0).primary, attribute, room, pointer);
  });
}

WARPSIM_EXPORT CUresult cuPointerGetAttributes(unsigned count, const int* attributes, void** rooms,
                                               const void* pointer) {
  return driver_query([&](Process& process) {
    for (unsigned index = 0; index < count; ++index)
      give_attribute(*process.gpu(0).primary, elements(attributes, count)[index], elements(rooms, count)[index],
                     pointer);
  });
}

WARPSIM_EXPORT CUresult cuMemPrefetchAsync(const void* pointer, size_t bytes, CUdevice device, cudaStream_t stream) {
  const AsDriver alias;
  return cudaMemPrefetchAsync_v2(pointer, bytes, cudart::location_of(device), 0, stream);
}

WARPSIM_EXPORT CUresult cuMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise advice, CUdevice device) {
  const AsDriver alias;
  return cudaMemAdvise_v2(pointer, bytes, advice, cudart::location_of(device));
}

WARPSIM_PER_THREAD(cuMemPrefetchAsync, _ptsz, 4)
