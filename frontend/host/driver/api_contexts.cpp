// Devices and contexts.

#include "frontend/host/cudart/conversions.h"
#include "frontend/host/driver/call.h"

using namespace warpsim;
using namespace warpsim::driver;
using namespace warpsim::host;

namespace {

cudaDeviceProp properties_of(Process& process, CUdevice device) {
  return cudart::device_properties(cudart::facts_of(process, device));
}

CUresult create_context(CUcontext* handle, unsigned flags, CUdevice device) {
  const auto work = [&](Process& process) {
    pointee(handle);
    process.gpu(device);
    Context& context = process.create_context(device).activate();
    context.flags = flags;
    process.this_thread().contexts.push_back(&context);
    *handle = context.handle;
  };
  return driver_query(work, "cuCtxCreate");
}

/// Null stands for the current one.
Context& context_or_current(Process& process, CUcontext handle) {
  return handle == nullptr ? process.current_context() : context_of(process, handle);
}

CUresult with_device_of(CUcontext peer, const std::function<cudaError_t(int)>& call,
                        const char* name = __builtin_FUNCTION()) {
  const AsDriver alias(name);
  int device = 0;
  const CUresult result = driver_query([&](Process& process) { device = context_of(process, peer).device; });
  return result != cudaSuccess ? result : call(device);
}

}  // namespace

WARPSIM_EXPORT CUresult cuDeviceGet(CUdevice* device, int number) {
  return driver_query([&](Process& process) { pointee(device) = process.gpu(number).primary->device; });
}

WARPSIM_EXPORT CUresult cuDeviceGetName(char* name, int bytes, CUdevice device) {
  return driver_query([&](Process& process) {
    require(name != nullptr && bytes > 0, "there is no room for the name");
    const cudaDeviceProp properties = properties_of(process, device);
    name[std::string_view(properties.name).copy(name, bytes - 1)] = '\0';
  });
}

WARPSIM_EXPORT CUresult cuDeviceGetUuid_v2(cudaUUID_t* uuid, CUdevice device) {
  return driver_query([&](Process& process) { pointee(uuid) = properties_of(process, device).uuid; });
}

WARPSIM_EXPORT CUresult cuDeviceTotalMem_v2(size_t* bytes, CUdevice device) {
  return driver_query([&](Process& process) { pointee(bytes) = properties_of(process, device).totalGlobalMem; });
}

WARPSIM_EXPORT CUresult cuDeviceComputeCapability(int* major, int* minor, CUdevice device) {
  return driver_query([&](Process& process) {
    pointee(major) = properties_of(process, device).major;
    pointee(minor) = properties_of(process, device).minor;
  });
}

WARPSIM_EXPORT CUresult cuDevicePrimaryCtxRetain(CUcontext* handle, CUdevice device) {
  return driver_query([&](Process& process) {
    Gpu& gpu = process.gpu(device);
    pointee(handle) = gpu.primary->activate().handle;
    ++gpu.retains;
  });
}

WARPSIM_EXPORT CUresult cuDevicePrimaryCtxRelease_v2(CUdevice device) {
  return driver_query([&](Process& process) {
    Gpu& gpu = process.gpu(device);
    require(gpu.retains != 0, "the primary context is not retained", Error::invalid_context);
    if (--gpu.retains == 0 && !gpu.is_used_by_runtime) gpu.primary->reset();
  });
}

WARPSIM_EXPORT CUresult cuDevicePrimaryCtxReset_v2(CUdevice device) {
  return driver_query([&](Process& process) { process.gpu(device).primary->reset(); });
}

WARPSIM_EXPORT CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned* flags, int* is_active) {
  return driver_query([&](Process& process) {
    pointee(flags) = process.gpu(device).primary->flags;
    pointee(is_active) = process.gpu(device).primary->is_active ? 1 : 0;
  });
}

WARPSIM_EXPORT CUresult cuDevicePrimaryCtxSetFlags_v2(CUdevice device, unsigned flags) {
  return driver_query([&](Process& process) { process.gpu(device).primary->flags = flags; });
}

// The further parameters of the later forms ask for a share of the multiprocessors, which changes no result.
WARPSIM_EXPORT CUresult cuCtxCreate_v2(CUcontext* handle, unsigned flags, CUdevice device) {
  return create_context(handle, flags, device);
}

WARPSIM_EXPORT CUresult cuCtxCreate_v3(CUcontext* handle, void* /*affinities*/, int /*count*/, unsigned flags,
                                       CUdevice device) {
  return create_context(handle, flags, device);
}

WARPSIM_EXPORT CUresult cuCtxCreate_v4(CUcontext* handle, void* /*parameters*/, unsigned flags, CUdevice device) {
  return create_context(handle, flags, device);
}

WARPSIM_EXPORT CUresult cuCtxDestroy_v2(CUcontext handle) {
  return driver_query([&](Process& process) {
    Context& context = context_of(process, handle);
    require(&context != process.gpu(context.device).primary, "a primary context is released, not destroyed",
            Error::invalid_context);
    context.reset();
    process.objects.remove<ContextName>(handle);
    std::vector<Context*>& stack = process.this_thread().contexts;
    if (!stack.empty() && stack.back() == &context) stack.pop_back();
  });
}

WARPSIM_EXPORT CUresult cuCtxPushCurrent_v2(CUcontext handle) {
  return driver_query(
      [&](Process& process) { process.this_thread().contexts.push_back(&context_of(process, handle)); });
}

WARPSIM_EXPORT CUresult cuCtxPopCurrent_v2(CUcontext* handle) {
  return driver_query([&](Process& process) {
    std::vector<Context*>& stack = process.this_thread().contexts;
    require(!stack.empty(), "this thread has no current context", Error::invalid_context);
    give_if_wanted(handle, stack.back()->handle);
    stack.pop_back();
  });
}

WARPSIM_EXPORT CUresult cuCtxSetCurrent(CUcontext handle) {
  return driver_query([&](Process& process) {
    Context* const context = handle == nullptr ? nullptr : &context_of(process, handle);
    std::vector<Context*>& stack = process.this_thread().contexts;
    if (!stack.empty()) stack.pop_back();
    if (context != nullptr) stack.push_back(context);
  });
}

WARPSIM_EXPORT CUresult cuCtxGetCurrent(CUcontext* handle) {
  return driver_query([&](Process& process) {
    const std::vector<Context*>& stack = process.this_thread().contexts;
    pointee(handle) = stack.empty() ? nullptr : stack.back()->handle;
  });
}

WARPSIM_EXPORT CUresult cuCtxGetDevice_v2(CUdevice* device, CUcontext handle) {
  return driver_query([&](Process& process) {
    // Libraries ask this to learn whether there is a context, so the answer needs no note.
    require(handle != nullptr || !process.this_thread().contexts.empty(), "", Error::invalid_context);
    pointee(device) = context_or_current(process, handle).device;
  });
}

WARPSIM_EXPORT CUresult cuCtxGetDevice(CUdevice* device) { return cuCtxGetDevice_v2(device, nullptr); }

WARPSIM_EXPORT CUresult cuCtxGetFlags(unsigned* flags) {
  return driver_query([&](Process& process) { pointee(flags) = process.current_context().flags; });
}

WARPSIM_EXPORT CUresult cuCtxGetId(CUcontext handle, unsigned long long* id) {
  return driver_query([&](Process& process) { pointee(id) = address_of(context_or_current(process, handle).handle); });
}

WARPSIM_EXPORT CUresult cuCtxGetApiVersion(CUcontext handle, unsigned* version) {
  return driver_query([&](Process& process) {
    context_or_current(process, handle);
    constexpr unsigned last_change_of_contexts = 3020;
    pointee(version) = last_change_of_contexts;
  });
}

WARPSIM_EXPORT CUresult cuCtxSynchronize_v2(CUcontext handle) {
  return driver_query([&](Process& process) { synchronize(context_or_current(process, handle).usable()); });
}

WARPSIM_EXPORT CUresult cuCtxEnablePeerAccess(CUcontext peer, unsigned flags) {
  return with_device_of(peer, [&](int device) { return cudaDeviceEnablePeerAccess(device, flags); });
}

WARPSIM_EXPORT CUresult cuCtxDisablePeerAccess(CUcontext peer) {
  return with_device_of(peer, cudaDeviceDisablePeerAccess);
}

WARPSIM_EXPORT CUresult cuStreamGetCtx(cudaStream_t stream, CUcontext* handle) {
  return driver_call([&](Context& context) { pointee(handle) = context.stream(stream).context->handle; });
}

WARPSIM_EXPORT CUresult cuStreamGetCtx_v2(cudaStream_t stream, CUcontext* handle, void** green_context) {
  give_if_wanted(green_context, nullptr);
  return cuStreamGetCtx(stream, handle);
}

WARPSIM_TWIN(cuDeviceGetUuid, cuDeviceGetUuid_v2, 2)
WARPSIM_TWIN(cuDevicePrimaryCtxRelease, cuDevicePrimaryCtxRelease_v2, 1)
WARPSIM_TWIN(cuDevicePrimaryCtxReset, cuDevicePrimaryCtxReset_v2, 1)
WARPSIM_TWIN(cuDevicePrimaryCtxSetFlags, cuDevicePrimaryCtxSetFlags_v2, 2)
WARPSIM_PER_THREAD(cuStreamGetCtx, _ptsz, 2)
WARPSIM_PER_THREAD(cuStreamGetCtx_v2, _ptsz, 3)
