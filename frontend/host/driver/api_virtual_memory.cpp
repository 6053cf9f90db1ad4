// Virtual memory.
#include <fcntl.h>

#include "frontend/host/cudart/conversions.h"
#include "frontend/host/driver/call.h"

using namespace warpsim;
using namespace warpsim::driver;
using namespace warpsim::host;

namespace {

/// The start of CUmemAllocationProp. The rest asks for compression and remote access.
struct AllocationProperties {
  cudaMemAllocationType type;
  cudaMemAllocationHandleType handle_types;
  cudaMemLocation location;
  void* security;
  unsigned char compression;
};

int device_for(Process& process, const void* wanted) {
  const AllocationProperties& properties = pointee(static_cast<const AllocationProperties*>(wanted));
  require(properties.type == cudaMemAllocationTypePinned, "the type of allocation is not `PINNED`");
  require(properties.location.type <= cudaMemLocationTypeDevice, "warpsim has virtual memory only on devices",
          Error::not_supported);
  require_flags(properties.handle_types, cudaMemHandleTypePosixFileDescriptor);
  return cudart::device_at(process, properties.location);
}

}  // namespace

WARPSIM_EXPORT CUresult cuMemGetAllocationGranularity(size_t* bytes, const void* properties, int /*option*/) {
  return driver_query([&](Process& process) {
    device_for(process, properties);
    pointee(bytes) = VirtualMemory::granularity;
  });
}

WARPSIM_EXPORT CUresult cuMemCreate(Handle* handle, size_t bytes, const void* properties, unsigned long long flags) {
  return driver_query([&](Process& process) {
    require_flags(flags, 0);
    require(bytes <= process.hardware().memory_bytes, "that is more than the device has", Error::out_of_memory);
    PhysicalMemory physical = PhysicalMemory::create(bytes, device_for(process, properties));
    physical.is_shareable = static_cast<const AllocationProperties*>(properties)->handle_types != cudaMemHandleTypeNone;
    pointee(handle) = process.objects.add(std::move(physical));
  });
}

WARPSIM_EXPORT CUresult cuMemRetainAllocationHandle(Handle* handle, sim::Address address) {
  return driver_query([&](Process& process) {
    pointee(handle) = process.objects.add_shared(process.virtual_memory.mapping_at(address).physical);
  });
}

WARPSIM_EXPORT CUresult cuMemRelease(Handle handle) {
  return driver_query([&](Process& process) { process.objects.remove<PhysicalMemory>(handle); });
}

WARPSIM_EXPORT CUresult cuMemGetAllocationPropertiesFromHandle(void* properties, Handle handle) {
  return driver_query([&](Process& process) {
    const PhysicalMemory& physical = process.objects.get<PhysicalMemory>(handle);
    pointee(static_cast<AllocationProperties*>(properties)) = {
        cudaMemAllocationTypePinned,
        physical.is_shareable ? cudaMemHandleTypePosixFileDescriptor : cudaMemHandleTypeNone,
        cudart::location_of(physical.device)};
  });
}

WARPSIM_EXPORT CUresult cuMemExportToShareableHandle(int* descriptor, Handle handle, int type,
                                                     unsigned long long flags) {
  return driver_query([&](Process& process) {
    require_flags(flags, 0);
    const PhysicalMemory& physical = process.objects.get<PhysicalMemory>(handle);
    require(physical.is_shareable && type == cudaMemHandleTypePosixFileDescriptor,
            "the allocation was not made for that type of handle");
    pointee(descriptor) = fcntl(physical.file.number(), F_DUPFD, 0);
  });
}

WARPSIM_EXPORT CUresult cuMemImportFromShareableHandle(Handle* handle, std::intptr_t descriptor, int type) {
  return driver_query([&](Process& process) {
    require(type == cudaMemHandleTypePosixFileDescriptor, "warpsim has no such type of handle");
    pointee(handle) = process.objects.add(PhysicalMemory::import(static_cast<int>(descriptor)));
  });
}

WARPSIM_EXPORT CUresult cuMemAddressReserve(sim::Address* start, size_t bytes, size_t alignment, sim::Address wish,
                                            unsigned long long flags) {
  return driver_query([&](Process& process) {
    require_flags(flags, 0);
    pointee(start) = process.virtual_memory.reserve(bytes, alignment, wish);
  });
}

WARPSIM_EXPORT CUresult cuMemAddressFree(sim::Address start, size_t bytes) {
  return driver_query([&](Process& process) { process.virtual_memory.give_back(start, bytes); });
}

WARPSIM_EXPORT CUresult cuMemMap(sim::Address start, size_t bytes, size_t offset, Handle handle,
                                 unsigned long long flags) {
  return driver_query([&](Process& process) {
    require_flags(flags, 0);
    require(offset == 0, "the offset must be 0", Error::not_supported);
    process.virtual_memory.map(start, bytes, process.objects.share<PhysicalMemory>(handle));
  });
}

WARPSIM_EXPORT CUresult cuMemUnmap(sim::Address start, size_t bytes) {
  return driver_query([&](Process& process) {
    synchronize(process);
    process.virtual_memory.unmap(start, bytes);
  });
}

WARPSIM_EXPORT CUresult cuMemSetAccess(sim::Address start, size_t bytes, const cudaMemAccessDesc* access,
                                       size_t count) {
  return driver_query([&](Process& process) {
    process.backlog.wait_for_all();
    for (const auto& [location, flags] : elements(access, count))
      process.virtual_memory.set_access(start, bytes, cudart::device_at(process, location), flags);
  });
}

WARPSIM_EXPORT CUresult cuMemGetAccess(unsigned long long* flags, const cudaMemLocation* location,
                                       sim::Address address) {
  return driver_query([&](Process& process) {
    const VirtualMemory::Mapping& mapping = process.virtual_memory.mapping_at(address);
    const int device = cudart::device_at(process, pointee(location));
    pointee(flags) = mapping.writers[device]   ? cudaMemAccessFlagsProtReadWrite
                     : mapping.readers[device] ? cudaMemAccessFlagsProtRead
                                               : cudaMemAccessFlagsProtNone;
  });
}
