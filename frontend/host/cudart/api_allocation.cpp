// Allocating and freeing memory, and asking about it.
#include "frontend/host/base/python.h"
#include "frontend/host/cudart/call.h"
#include "frontend/host/cudart/conversions.h"
#include "frontend/host/cudart/properties.h"
#include "sim/bits.h"

using namespace warpsim;
using namespace warpsim::cudart;
using namespace warpsim::host;

namespace {

/// As CUDA does, it leaves null in `result` if it fails.
cudaError_t allocate(void** result, MemoryKind kind, std::size_t bytes, const char* function, unsigned flags = 0,
                     const char* name = __builtin_FUNCTION()) {
  const auto work = [&](Context& context) {
    pointee(result) = nullptr;
    if (kind == MemoryKind::managed)
      require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost, "there is no such flag");
    require_flags(flags, cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined);
    *result = context.allocate(kind, bytes, called_as(function), flags);
  };
  return api_call(work, name);
}

cudaPitchedPtr allocate_pitched(Context& context, cudaExtent extent) {
  const std::size_t pitch = sim::round_up(extent.width, pitch_alignment);
  std::size_t bytes = 0;
  require(pitch >= extent.width && !__builtin_mul_overflow(pitch, extent.height, &bytes) &&
              !__builtin_mul_overflow(bytes, extent.depth, &bytes),
          "the size overflows", Error::out_of_memory);
  return {context.allocate(MemoryKind::device, bytes, called_as("cudaMalloc")), bytes == 0 ? 0 : pitch, extent.width,
          extent.height};
}

cudaMemoryType memory_type_of(MemoryKind kind) {
  if (kind == MemoryKind::pageable) return cudaMemoryTypeUnregistered;
  if (kind == MemoryKind::device) return cudaMemoryTypeDevice;
  return kind == MemoryKind::managed ? cudaMemoryTypeManaged : cudaMemoryTypeHost;
}

const Block& pinned_block(Context& context, const void* pointer) {
  require(memory_type_of(context.memory().kind_of(pointer, 1)) == cudaMemoryTypeHost, "that is not pinned memory");
  return *context.memory().block_at(pointer);
}

/// Managed memory is in one place for host and device, so a hint about it only needs checking.
void check_hint(Context& context, const void* pointer, std::size_t bytes) {
  require(context.memory().kind_of(pointer, bytes) == MemoryKind::managed, "that is not managed memory");
}

void check_location(Context& context, const cudaMemLocation& location) {
  if (location.type < cudaMemLocationTypeHost || location.type > cudaMemLocationTypeHostNumaCurrent)
    device_at(context.process, location);
}

}  // namespace

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
  return allocate(pointer, MemoryKind::device, bytes, "cudaMalloc");
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
  return api_call([&](Context& context) {
    require(pointer != nullptr && pitch != nullptr, "a pointer argument is null");
    const cudaPitchedPtr rows = allocate_pitched(context, {width, height, 1});
    *pointer = rows.ptr;
    *pitch = rows.pitch;
  });
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* pointer, cudaExtent extent) {
  return api_call([&](Context& context) { pointee(pointer) = allocate_pitched(context, extent); });
}

cudaError_t cudaMallocManaged(void** pointer, size_t bytes, unsigned flags) {
  return allocate(pointer, MemoryKind::managed, bytes, "cudaMallocManaged", flags);
}

cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned flags) {
  return allocate(pointer, MemoryKind::pinned, bytes, "cudaMallocHost", flags);
}

cudaError_t cudaMallocHost(void** pointer, size_t bytes) {
  return allocate(pointer, MemoryKind::pinned, bytes, "cudaMallocHost");
}

cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned flags) {
  return api_call([&](Context& context) {
    require_flags(
        flags, cudaHostRegisterPortable | cudaHostRegisterMapped | cudaHostRegisterIoMemory | cudaHostRegisterReadOnly);
    context.process.backlog.wait_for_all();
    context.memory().adopt(
        pointer, {MemoryKind::registered, bytes, called_as("cudaHostRegister"), &context, context.device, flags});
  });
}

cudaError_t cudaHostUnregister(void* pointer) {
  return api_call([&](Context& context) {
    synchronize(context.process);
    context.memory().free(MemoryKind::registered, pointer);
  });
}

cudaError_t cudaHostGetDevicePointer(void** on_device, void* on_host, unsigned flags) {
  return api_call([&](Context& context) {
    require_flags(flags, 0);
    pinned_block(context, on_host);
    pointee(on_device) = on_host;
  });
}

cudaError_t cudaHostGetFlags(unsigned* flags, void* pointer) {
  return api_call(
      [&](Context& context) { pointee(flags) = pinned_block(context, pointer).flags | cudaHostAllocMapped; });
}

cudaError_t cudaFree(void* pointer) {
  // Our hooks turn off a framework's caching allocator, whose frees would neither have waited nor failed.
  if (python::is_frameworks_code(__builtin_return_address(0))) {
    return api_query([&](Process& process) {
      process.backlog.wait_for_all();
      if (pointer != nullptr) process.memory.free(MemoryKind::device, pointer);
    });
  }
  return api_call([&](Context& context) { context.free(MemoryKind::device, pointer); });
}

cudaError_t cudaFreeHost(void* pointer) {
  return api_call([&](Context& context) { context.free(MemoryKind::pinned, pointer); });
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  return api_call([&](Context& context) {
    const std::size_t bytes = context.process.hardware().memory_bytes;
    give_if_wanted(free, bytes - std::min(bytes, context.memory().used_bytes(context.device)));
    give_if_wanted(total, bytes);
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  return api_call([&](Context& context) {
    Memory& memory = context.memory();
    const MemoryKind kind = memory.is_reachable(pointer) ? memory.kind_of(pointer, 1) : MemoryKind::pageable;
    const Block* const block = memory.block_at(pointer);
    void* const same = const_cast<void*>(pointer);
    const bool is_known = kind != MemoryKind::pageable;
    const int device = block != nullptr ? block->device : context.device;
    pointee(attributes) = {memory_type_of(kind), is_known ? device : cudaInvalidDeviceId, is_known ? same : nullptr,
                           kind == MemoryKind::device ? nullptr : same};
  });
}

cudaError_t cudaMemPrefetchAsync_v2(const void* pointer, size_t bytes, cudaMemLocation to, unsigned flags,
                                    cudaStream_t stream) {
  const auto work = [&](Context& context) {
    require(bytes != 0, "the size is 0");
    require_flags(flags, 0);
    check_location(context, to);
    check_hint(context, pointer, bytes);
    context.stream(stream);
  };
  return api_call(work, "cudaMemPrefetchAsync");
}

cudaError_t cudaMemAdvise_v2(const void* pointer, size_t bytes, cudaMemoryAdvise advice, cudaMemLocation where) {
  const auto work = [&](Context& context) {
    require(advice >= cudaMemAdviseSetReadMostly && advice <= cudaMemAdviseUnsetAccessedBy, "there is no such advice");
    if (advice == cudaMemAdviseSetPreferredLocation || advice >= cudaMemAdviseSetAccessedBy)
      check_location(context, where);
    check_hint(context, pointer, bytes);
  };
  return api_call(work, "cudaMemAdvise");
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* pointer, size_t bytes, unsigned flags) {
  return api_call([&](Context& context) {
    require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost || flags == cudaMemAttachSingle,
            "there is no such flag");
    require(context.stream(stream).kind != Stream::Kind::legacy || flags != cudaMemAttachSingle,
            "memory cannot be attached to the legacy default stream alone");
    check_hint(context, pointer, bytes);
    const Block* const block = context.memory().block_at(pointer);
    require(bytes == 0 || block == nullptr || bytes == block->bytes, "the size is not that of the whole allocation");
  });
}
