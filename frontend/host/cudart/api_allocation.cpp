// Allocating and freeing memory, and asking about it.
#include "frontend/host/cudart/call.h"
#include "frontend/host/cudart/properties.h"

using namespace warpsim::cudart;
using namespace warpsim::host;

namespace {

cudaPitchedPtr allocate_pitched(Context& context, cudaExtent extent) {
  const std::size_t pitch = (extent.width + pitch_alignment - 1) / pitch_alignment * pitch_alignment;
  std::size_t bytes = 0;
  require(pitch >= extent.width && !__builtin_mul_overflow(pitch, extent.height, &bytes) &&
              !__builtin_mul_overflow(bytes, extent.depth, &bytes),
          "the size overflows", Error::out_of_memory);
  return {context.allocate(MemoryKind::device, bytes, "cudaMalloc"), pitch, extent.width, extent.height};
}

cudaMemPool_t default_pool() { return static_cast<cudaMemPool_t>(pointer_to(1)); }

void require_pool(cudaMemPool_t pool) { require(pool == default_pool(), "that is no memory pool"); }

cudaMemoryType type_of(MemoryKind kind) {
  if (kind == MemoryKind::pageable) return cudaMemoryTypeUnregistered;
  if (kind == MemoryKind::device) return cudaMemoryTypeDevice;
  return kind == MemoryKind::managed ? cudaMemoryTypeManaged : cudaMemoryTypeHost;
}

/// Managed memory is in one place for host and device, so a hint about it only needs checking.
cudaError_t take_hint(const void* pointer, std::size_t bytes, const char* name = __builtin_FUNCTION()) {
  return api_call(
      [&](Context& context) {
        require(context.memory().kind_of(pointer, bytes) == MemoryKind::managed, "that is not managed memory");
      },
      name);
}

}  // namespace

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
  return api_call(
      [&](Context& context) { pointee(pointer) = context.allocate(MemoryKind::device, bytes, "cudaMalloc"); });
}

cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t stream) {
  return api_call([&](Context& context) {
    context.stream(stream);
    pointee(pointer) = context.allocate(MemoryKind::device, bytes, "cudaMalloc");
  });
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
  return api_call([&](Context& context) {
    const cudaPitchedPtr rows = allocate_pitched(context, {width, height, 1});
    pointee(pointer) = rows.ptr;
    pointee(pitch) = rows.pitch;
  });
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* pointer, cudaExtent extent) {
  return api_call([&](Context& context) { pointee(pointer) = allocate_pitched(context, extent); });
}

cudaError_t cudaMallocManaged(void** pointer, size_t bytes, unsigned /*flags*/) {
  return api_call(
      [&](Context& context) { pointee(pointer) = context.allocate(MemoryKind::managed, bytes, "cudaMallocManaged"); });
}

cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned /*flags*/) {
  return api_call(
      [&](Context& context) { pointee(pointer) = context.allocate(MemoryKind::pinned, bytes, "cudaMallocHost"); });
}

cudaError_t cudaMallocHost(void** pointer, size_t bytes) { return cudaHostAlloc(pointer, bytes, cudaHostAllocDefault); }

cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned /*flags*/) {
  return api_call([&](Context& context) { context.memory().register_host(pointer, bytes, "cudaHostRegister"); });
}

cudaError_t cudaHostUnregister(void* pointer) {
  return api_call([&](Context& context) { context.memory().free(MemoryKind::registered, pointer); });
}

cudaError_t cudaHostGetDevicePointer(void** on_device, void* on_host, unsigned /*flags*/) {
  return api_call([&](Context& context) {
    require(type_of(context.memory().kind_of(on_host, 1)) == cudaMemoryTypeHost, "that is not pinned memory");
    pointee(on_device) = on_host;
  });
}

cudaError_t cudaFree(void* pointer) {
  return api_call([&](Context& context) {
    context.synchronize();
    context.memory().free(MemoryKind::device, pointer);
  });
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return api_call([&](Context& context) {
    context.stream(stream);
    context.memory().free(MemoryKind::device, pointer);
  });
}

cudaError_t cudaFreeHost(void* pointer) {
  return api_call([&](Context& context) { context.memory().free(MemoryKind::pinned, pointer); });
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  return api_call([&](Context& context) {
    const std::size_t bytes = context.state().device.hardware().memory_bytes;
    if (free != nullptr) *free = bytes - context.memory().used_bytes();
    if (total != nullptr) *total = bytes;
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  return api_call([&](Context& context) {
    Memory& memory = context.memory();
    const MemoryKind kind = memory.is_reachable(pointer) ? memory.kind_of(pointer, 1) : MemoryKind::pageable;
    void* const same = const_cast<void*>(pointer);
    const bool is_known = kind != MemoryKind::pageable;
    constexpr int no_device = -2;
    pointee(attributes) = {type_of(kind), is_known ? 0 : no_device, is_known ? same : nullptr,
                           kind == MemoryKind::device ? nullptr : same};
  });
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  return api_call([&](Context&) {
    require_device(device);
    pointee(pool) = default_pool();
  });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) { return cudaDeviceGetDefaultMemPool(pool, device); }

cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t bytes, cudaMemPool_t pool, cudaStream_t stream) {
  const cudaError_t error = api_call([&](Context&) { require_pool(pool); });
  return error != cudaSuccess ? error : cudaMallocAsync(pointer, bytes, stream);
}

// The pool holds no memory back.
cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t /*bytes_to_keep*/) {
  return api_call([&](Context&) { require_pool(pool); });
}

// The attributes only say when freed memory may be used again.
cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr /*attribute*/, void* value) {
  return api_call([&](Context&) {
    require_pool(pool);
    require(value != nullptr, "the value is null");
  });
}

// The later parameters of these two differ between versions of CUDA.
cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, int /*device*/, cudaStream_t /*stream*/) {
  return take_hint(pointer, bytes);
}

cudaError_t cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise /*advice*/, int /*device*/) {
  return take_hint(pointer, bytes);
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t /*stream*/, void* pointer, size_t bytes, unsigned /*flags*/) {
  return take_hint(pointer, bytes);
}

WARPSIM_ALIAS(cudaMallocAsync, _ptsz);
WARPSIM_ALIAS(cudaMallocFromPoolAsync, _ptsz);
WARPSIM_ALIAS(cudaFreeAsync, _ptsz);
WARPSIM_ALIAS(cudaMemPrefetchAsync, _ptsz);
WARPSIM_ALIAS(cudaMemPrefetchAsync, _v2);
WARPSIM_ALIAS(cudaMemPrefetchAsync, _v2_ptsz);
WARPSIM_ALIAS(cudaMemAdvise, _v2);
WARPSIM_ALIAS(cudaStreamAttachMemAsync, _ptsz);
