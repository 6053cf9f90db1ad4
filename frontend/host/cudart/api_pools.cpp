// Stream-ordered allocation, and its pools.
#include "frontend/host/cudart/call.h"
#include "frontend/host/cudart/conversions.h"
#include "frontend/host/pools.h"

using namespace warpsim;
using namespace warpsim::cudart;
using namespace warpsim::host;

namespace {

Pool& pool_of(Context& context, cudaMemPool_t pool) { return context.objects().get<Pool>(pool); }

bool is_policy(cudaMemPoolAttr attribute) {
  return attribute >= cudaMemPoolReuseFollowEventDependencies && attribute <= cudaMemPoolReuseAllowInternalDependencies;
}

std::uint64_t& amount_of(Pool& pool, cudaMemPoolAttr attribute) {
  if (attribute == cudaMemPoolAttrReleaseThreshold) return pool.release_threshold;
  if (attribute == cudaMemPoolAttrReservedMemCurrent) return pool.reserved.current;
  if (attribute == cudaMemPoolAttrReservedMemHigh) return pool.reserved.high;
  if (attribute == cudaMemPoolAttrUsedMemCurrent) return pool.used.current;
  require(attribute == cudaMemPoolAttrUsedMemHigh, "there is no such attribute");
  return pool.used.high;
}

void set_amount(Pool& pool, cudaMemPoolAttr attribute, const void* value) {
  std::uint64_t& amount = amount_of(pool, attribute);
  const std::uint64_t wanted = pointee(static_cast<const std::uint64_t*>(value));
  if (attribute == cudaMemPoolAttrReleaseThreshold) {
    amount = wanted;
    return;
  }
  const bool is_used = attribute == cudaMemPoolAttrUsedMemHigh;
  require(wanted == 0 && (is_used || attribute == cudaMemPoolAttrReservedMemHigh),
          "only a high mark can be set, and only to 0");
  amount = (is_used ? pool.used : pool.reserved).current;
}

cudaMemPoolAttr as_pool_attribute(cudaGraphMemAttributeType attribute) {
  constexpr std::array attributes{cudaMemPoolAttrUsedMemCurrent, cudaMemPoolAttrUsedMemHigh,
                                  cudaMemPoolAttrReservedMemCurrent, cudaMemPoolAttrReservedMemHigh};
  require(static_cast<unsigned>(attribute) < attributes.size(), "there is no such attribute");
  return attributes[attribute];
}

}  // namespace

cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t stream) {
  return api_call([&](Context& context) {
    pointee(pointer) = nullptr;
    *pointer = allocate_in_stream(context, stream, bytes);
  });
}

cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t bytes, cudaMemPool_t pool, cudaStream_t stream) {
  return api_call([&](Context& context) {
    pointee(pointer) = nullptr;
    *pointer = allocate_in_stream(context, stream, bytes, context.objects().share<Pool>(pool));
  });
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return api_call([&](Context& context) { free_in_stream(context, stream, pointer); });
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  return api_call([&](Context& context) {
    require(pointee(properties).allocType == cudaMemAllocationTypePinned, "the type of allocation is not `Pinned`");
    require(properties->location.type <= cudaMemLocationTypeDevice, "warpsim has pools only on devices",
            Error::not_supported);
    require(properties->handleTypes == cudaMemHandleTypeNone, "warpsim cannot share a pool between processes",
            Error::not_supported);
    const Pool wanted{.device = device_at(context.process, properties->location), .most_bytes = properties->maxSize};
    pointee(pool) = handle_as<cudaMemPool_t>(create_pool(context.objects(), wanted)->handle);
  });
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  return api_call([&](Context& context) { destroy_pool(context.process, pool); });
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  return api_query(
      [&](Process& process) { pointee(pool) = handle_as<cudaMemPool_t>(process.gpu(device).default_pool->handle); });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) {
  return api_query(
      [&](Process& process) { pointee(pool) = handle_as<cudaMemPool_t>(process.gpu(device).current_pool->handle); });
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
  return api_query([&](Process& process) {
    Gpu& gpu = process.gpu(device);
    require(process.objects.get<Pool>(pool).device == device, "that pool belongs to another device");
    gpu.current_pool = process.objects.share<Pool>(pool);
  });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t bytes_to_keep) {
  return api_call([&](Context& context) { pool_of(context, pool).trim_to(bytes_to_keep); });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return api_call([&](Context& context) {
    Pool& found = pool_of(context, pool);
    if (is_policy(attribute)) {
      pointee(static_cast<int*>(value)) = found.reuse_policies[attribute - 1];
    } else {
      pointee(static_cast<std::uint64_t*>(value)) = amount_of(found, attribute);
    }
  });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return api_call([&](Context& context) {
    Pool& found = pool_of(context, pool);
    if (!is_policy(attribute)) return set_amount(found, attribute, value);
    found.reuse_policies[attribute - 1] = pointee(static_cast<const int*>(value));
  });
}

cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags* flags, cudaMemPool_t pool, cudaMemLocation* location) {
  return api_call([&](Context& context) {
    const Pool& found = pool_of(context, pool);
    const int device = device_at(context.process, pointee(location));
    pointee(flags) =
        device == found.device || found.peers[device] ? cudaMemAccessFlagsProtReadWrite : cudaMemAccessFlagsProtNone;
  });
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc* access, size_t count) {
  return api_call(
      [&](Context& context) { set_access(context.process, pool_of(context, pool), elements(access, count)); });
}

cudaError_t cudaDeviceGetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute, void* value) {
  return api_query([&](Process& process) {
    pointee(static_cast<std::uint64_t*>(value)) =
        amount_of(*process.gpu(device).graph_pool, as_pool_attribute(attribute));
  });
}

cudaError_t cudaDeviceSetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute, void* value) {
  return api_query(
      [&](Process& process) { set_amount(*process.gpu(device).graph_pool, as_pool_attribute(attribute), value); });
}

cudaError_t cudaDeviceGraphMemTrim(int device) {
  return api_query([&](Process& process) { process.gpu(device).graph_pool->trim_to(0); });
}
