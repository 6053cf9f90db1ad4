// The devices, their attributes and their settings.
#include <bit>
#include <cstdio>

#include "frontend/host/cudart/call.h"
#include "frontend/host/cudart/conversions.h"
#include "sim/bits.h"

using namespace warpsim;
using namespace warpsim::cudart;
using namespace warpsim::host;

namespace {

constexpr int last_known_attribute = 147;
/// Only the driver API names these: virtual memory, and sharing it by a file descriptor.
constexpr int has_virtual_memory = 102, has_file_handles = 103;

int attribute_of(const cudaDeviceProp& properties, cudaDeviceAttr attribute) {
  switch (attribute) {
#define WARPSIM_ATTRIBUTE(name, value, field) \
  case cudaDevAttr##name:                     \
    return static_cast<int>(properties.field);
#include <warpsim/device_attributes.def>
#undef WARPSIM_ATTRIBUTE
  }
  // The others are things that this device does not have.
  require(attribute > 0 && attribute <= last_known_attribute, "there is no such attribute");
  return attribute == has_virtual_memory || attribute == has_file_handles ? 1 : 0;
}

std::size_t& limit_of(Context& context, cudaLimit limit) {
  Limits& limits = context.settings.limits;
  if (limit == cudaLimitStackSize) return limits.stack_bytes;
  if (limit == cudaLimitPrintfFifoSize) return limits.printf_bytes;
  if (limit == cudaLimitDevRuntimePendingLaunchCount) return limits.pending_launches;
  if (limit == cudaLimitMaxL2FetchGranularity) return limits.fetch_granularity;
  if (limit == cudaLimitPersistingL2CacheSize) return limits.persisting_cache_bytes;
  require(limit == cudaLimitMallocHeapSize, "this device has no such limit", Error::unsupported_limit);
  return limits.heap_bytes;
}

/// The current context, or the one that would become so. It is not made ready for use.
Context& chosen_context(Process& process) {
  const std::vector<Context*>& stack = process.this_thread().contexts;
  return stack.empty() ? *process.gpu(0).primary : *stack.back();
}

void set_flags(Context& context, unsigned flags) {
  constexpr unsigned all_flags = 0xff,
                     schedules = cudaDeviceScheduleSpin | cudaDeviceScheduleYield | cudaDeviceScheduleBlockingSync;
  require_flags(flags, all_flags);
  require(std::popcount(flags & schedules) <= 1, "the flags name several ways to wait");
  context.flags = flags;
}

cudaError_t set_peer_access(int peer, bool is_enabled, unsigned flags, const char* name = __builtin_FUNCTION()) {
  const auto work = [&](Context& context) {
    require_flags(flags, 0);
    context.process.gpu(peer);
    require(peer != context.device, "a device is not its own peer", Error::invalid_device);
    DeviceSet& peers = context.settings.peers;
    require(!is_enabled || !peers[peer], "that access is enabled already", Error::peer_access_already_enabled);
    require(is_enabled || peers[peer], "that access is not enabled", Error::peer_access_not_enabled);
    peers[peer] = is_enabled;
  };
  return api_call(work, name);
}

}  // namespace

cudaError_t __warpsimGetDeviceFacts(DeviceFacts* facts, int device) {
  return api_query([&](Process& process) { pointee(facts) = facts_of(process, device); }, "cudaGetDeviceProperties");
}

cudaError_t cudaGetDeviceCount(int* count) {
  return api_query([&](Process& process) {
    process.is_initialised = true;
    pointee(count) = static_cast<int>(process.settings().devices);
  });
}

cudaError_t cudaGetDevice(int* device) {
  return api_query([&](Process& process) { pointee(device) = chosen_context(process).device; });
}

// All devices are alike.
cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* wanted) {
  return api_query([&](Process&) {
    pointee(wanted);
    pointee(device) = 0;
  });
}

cudaError_t cudaSetDevice(int device) {
  return api_query([&](Process& process) {
    Context& primary = process.gpu(device).primary->activate();
    std::vector<Context*>& stack = process.this_thread().contexts;
    (stack.empty() ? stack.emplace_back() : stack.back()) = &primary;
    process.is_initialised = true;
  });
}

cudaError_t cudaInitDevice(int device, unsigned device_flags, unsigned flags) {
  return api_query([&](Process& process) {
    require_flags(flags, cudaInitDeviceFlagsAreValid);
    Context& primary = process.gpu(device).primary->activate();
    if (flags != 0) set_flags(primary, device_flags);
  });
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
  return api_query([&](Process& process) { pointee(flags) = chosen_context(process).flags | cudaDeviceMapHost; });
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return api_query([&](Process& process) { set_flags(chosen_context(process), flags); });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return api_query([&](Process& process) {
    pointee(value) = attribute_of(device_properties(facts_of(process, device)), attribute);
  });
}

cudaError_t cudaDeviceGetPCIBusId(char* text, int bytes, int device) {
  return api_query([&](Process& process) {
    require(text != nullptr && bytes > 0, "there is no room for the text");
    std::snprintf(text, bytes, "0000:%02X:00.0", device_properties(facts_of(process, device)).pciBusID);
  });
}

cudaError_t cudaDeviceGetByPCIBusId(int* device, const char* text) {
  return api_query([&](Process& process) {
    unsigned bus = 0;
    require(text != nullptr && std::sscanf(text, "%*x:%x", &bus) == 1, "that is no PCI address");
    process.gpu(static_cast<int>(bus - 1));
    pointee(device) = static_cast<int>(bus - 1);
  });
}

cudaError_t cudaDeviceCanAccessPeer(int* can, int device, int peer) {
  return api_query([&](Process& process) { pointee(can) = &process.gpu(device) != &process.gpu(peer) ? 1 : 0; });
}

cudaError_t cudaDeviceGetP2PAttribute(int* value, cudaDeviceP2PAttr attribute, int device, int peer) {
  return api_query([&](Process& process) {
    require(&process.gpu(device) != &process.gpu(peer), "a device is not its own peer", Error::invalid_device);
    require(attribute >= cudaDevP2PAttrPerformanceRank && attribute <= cudaDevP2PAttrOnlyPartialNativeAtomicSupported,
            "there is no such attribute");
    pointee(value) =
        attribute == cudaDevP2PAttrPerformanceRank || attribute == cudaDevP2PAttrOnlyPartialNativeAtomicSupported ? 0
                                                                                                                  : 1;
  });
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags) { return set_peer_access(peer, true, flags); }
cudaError_t cudaDeviceDisablePeerAccess(int peer) { return set_peer_access(peer, false, 0); }

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
  return api_call([&](Context& context) {
    constexpr int shared_memory_size = 7;
    pointee(value) =
        limit == shared_memory_size ? context.process.hardware().shared_bytes_per_block : limit_of(context, limit);
  });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  return api_call([&](Context& context) {
    std::size_t& current = limit_of(context, limit);
    require(limit != cudaLimitMallocHeapSize || !context.settings.has_used_heap,
            "a kernel that calls malloc has been launched already");
    require(limit != cudaLimitPrintfFifoSize || !context.settings.has_printed,
            "a kernel that calls printf has been launched already");
    require(limit != cudaLimitStackSize || value <= sim::hardware::local_bytes_per_thread,
            "a thread cannot have that much local memory");
    current = limit == cudaLimitStackSize ? sim::round_up(value, 16) : value;
  });
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* preference) {
  return api_call(
      [&](Context& context) { pointee(preference) = static_cast<cudaFuncCache>(context.settings.cache_preference); });
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache preference) {
  return api_call([&](Context& context) {
    require(static_cast<unsigned>(preference) <= cudaFuncCachePreferEqual, "there is no such preference");
    context.settings.cache_preference = preference;
  });
}

// Banks have been four bytes wide since Maxwell, whatever is asked for.
cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* bank_size) {
  return api_call([&](Context&) { pointee(bank_size) = cudaSharedMemBankSizeFourByte; });
}

cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig bank_size) {
  return api_call([&](Context&) {
    require(static_cast<unsigned>(bank_size) <= cudaSharedMemBankSizeEightByte, "there is no such bank size");
  });
}

// No cache is simulated.
cudaError_t cudaCtxResetPersistingL2Cache() {
  return api_call([](Context&) {});
}

cudaError_t cudaDeviceSynchronize() {
  return api_call([](Context& context) { synchronize(context); });
}

cudaError_t cudaDeviceReset() {
  return api_query([](Process& process) { process.gpu(chosen_context(process).device).primary->reset(); });
}

WARPSIM_EXPORT cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }
WARPSIM_EXPORT cudaError_t cudaThreadExit() { return cudaDeviceReset(); }

// As on a GPU that no profiler watches, these do nothing.
cudaError_t cudaProfilerStart() { return cudaSuccess; }
cudaError_t cudaProfilerStop() { return cudaSuccess; }
