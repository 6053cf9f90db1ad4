// The device, its attributes and its settings.
#include "frontend/host/connection.h"
#include "frontend/host/cudart/call.h"
#include "frontend/host/cudart/properties.h"

using namespace warpsim::cudart;
using namespace warpsim::host;

namespace {

constexpr int last_known_attribute = 147;

int attribute_of(const cudaDeviceProp& properties, cudaDeviceAttr attribute) {
  switch (attribute) {
#define WARPSIM_ATTRIBUTE(name, value, field) \
  case cudaDevAttr##name:                     \
    return static_cast<int>(properties.field);
#include <warpsim/device_attributes.def>
#undef WARPSIM_ATTRIBUTE
  }
  // The others measure textures, surfaces and further things that this device does not have.
  require(attribute > 0 && attribute <= last_known_attribute, "there is no such attribute");
  return 0;
}

std::size_t& limit_of(Context& context, cudaLimit limit) {
  Limits& limits = context.state().limits;
  if (limit == cudaLimitStackSize) return limits.stack_bytes;
  if (limit == cudaLimitPrintfFifoSize) return limits.printf_bytes;
  require(limit == cudaLimitMallocHeapSize, "this device has no such limit", Error::unsupported_limit);
  return limits.heap_bytes;
}

}  // namespace

cudaError_t cudaGetDeviceCount(int* count) {
  return api_query([&](Context&) { pointee(count) = 1; });
}

cudaError_t cudaGetDevice(int* device) {
  return api_query([&](Context&) { pointee(device) = 0; });
}

cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* /*wanted*/) { return cudaGetDevice(device); }

cudaError_t cudaSetDevice(int device) {
  return api_query([&](Context&) { require_device(device); });
}

cudaError_t cudaInitDevice(int device, unsigned /*device_flags*/, unsigned /*flags*/) { return cudaSetDevice(device); }

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
  return api_query([&](Context& context) { pointee(flags) = context.state().flags | cudaDeviceMapHost; });
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return api_query([&](Context& context) { context.state().flags = flags; });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return api_query([&](Context& context) {
    require_device(device);
    pointee(value) = attribute_of(device_properties(context.connection().settings().machine.warp_size), attribute);
  });
}

cudaError_t cudaDeviceCanAccessPeer(int* can, int device, int peer) {
  return api_query([&](Context&) {
    require_device(device);
    require_device(peer);
    pointee(can) = 0;
  });
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
  return api_call([&](Context& context) { pointee(value) = limit_of(context, limit); });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  return api_call([&](Context& context) {
    limit_of(context, limit) = value;
    if (limit == cudaLimitMallocHeapSize) context.state().device.set_heap_limit(value);
  });
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* preference) {
  return api_call(
      [&](Context& context) { pointee(preference) = static_cast<cudaFuncCache>(context.state().cache_preference); });
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache preference) {
  return api_call([&](Context& context) { context.state().cache_preference = preference; });
}

// Banks have been four bytes wide since Maxwell, whatever is asked for.
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig bank_size) {
  return api_call([&](Context&) {
    require(static_cast<unsigned>(bank_size) <= cudaSharedMemBankSizeEightByte, "there is no such bank size");
  });
}

cudaError_t cudaDeviceSynchronize() {
  return api_call([](Context& context) { context.synchronize(); });
}

cudaError_t cudaDeviceReset() {
  return api_query([](Context& context) {
    context.reset();
    cudaGetLastError();
  });
}

WARPSIM_EXPORT cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }
WARPSIM_EXPORT cudaError_t cudaThreadExit() { return cudaDeviceReset(); }

// As on a GPU that no profiler watches, these do nothing.
cudaError_t cudaProfilerStart() { return cudaSuccess; }
cudaError_t cudaProfilerStop() { return cudaSuccess; }
