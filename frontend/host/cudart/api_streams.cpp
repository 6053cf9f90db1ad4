// Streams and events. All work is done by the time its call returns, which is one of the orders that they allow.
#include <algorithm>

#include "frontend/host/cudart/call.h"

using namespace warpsim::cudart;
using namespace warpsim::host;

namespace {

constexpr int least_priority = 0, greatest_priority = -5;

}  // namespace

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  return api_call([&](Context& context) {
    require(flags <= cudaStreamNonBlocking, "there is no such flag");
    pointee(stream) = static_cast<cudaStream_t>(context.new_handle());
    context.state().streams[*stream] = {flags, std::clamp(priority, greatest_priority, least_priority)};
  });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return cudaStreamCreateWithPriority(stream, flags, least_priority);
}

cudaError_t cudaStreamCreate(cudaStream_t* stream) { return cudaStreamCreateWithFlags(stream, cudaStreamDefault); }

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return api_call([&](Context& context) {
    context.stream(stream);
    require(address_of(stream) > address_of(cudaStreamPerThread), "that is a default stream", Error::invalid_handle);
    context.state().streams.erase(stream);
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return api_call([&](Context& context) {
    context.stream(stream);
    context.synchronize();
  });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return api_call([&](Context& context) { context.stream(stream); });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
  return api_call([&](Context& context) {
    context.stream(stream);
    context.event(event);
  });
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  return api_call([&](Context& context) { pointee(flags) = context.stream(stream).flags; });
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  return api_call([&](Context& context) { pointee(priority) = context.stream(stream).priority; });
}

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long* id) {
  return api_call([&](Context& context) {
    context.stream(stream);
    pointee(id) = address_of(stream);
  });
}

cudaError_t cudaStreamGetDevice(cudaStream_t stream, int* device) {
  return api_call([&](Context& context) {
    context.stream(stream);
    pointee(device) = 0;
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return api_call([&](Context& context) {
    context.stream(stream);
    pointee(status) = cudaStreamCaptureStatusNone;
  });
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  return api_call([&](Context&) {
    if (least != nullptr) *least = least_priority;
    if (greatest != nullptr) *greatest = greatest_priority;
  });
}

// Callbacks run outside the lock, since they may wait for threads that use the runtime.
cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  const cudaError_t error = api_call([&](Context& context) {
    require(function != nullptr, "the function is null");
    context.stream(stream);
    context.synchronize();
  });
  if (error == cudaSuccess) function(data);
  return error;
}

// Unlike a host function, this is called after a fault too, and told of it.
cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data, unsigned flags) {
  cudaError_t status = cudaSuccess;
  const cudaError_t error = api_query([&](Context& context) {
    require(callback != nullptr && flags == 0, "the callback is null, or the flags are not 0");
    context.stream(stream);
    context.synchronize();
    status = code_of(context.sticky_error);
  });
  if (error == cudaSuccess) callback(stream, status, data);
  return error;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return api_call([&](Context& context) {
    pointee(event) = static_cast<cudaEvent_t>(context.new_handle());
    context.state().events[*event] = {.is_timed = (flags & cudaEventDisableTiming) == 0};
  });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) { return cudaEventCreateWithFlags(event, cudaEventDefault); }

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return api_call([&](Context& context) {
    context.event(event);
    context.state().events.erase(event);
  });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return api_call([&](Context& context) {
    context.stream(stream);
    context.event(event).recorded = std::chrono::steady_clock::now();
  });
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned /*flags*/) {
  return cudaEventRecord(event, stream);
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return api_call([&](Context& context) {
    context.event(event);
    context.synchronize();
  });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return api_call([&](Context& context) { context.event(event); });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return api_call([&](Context& context) {
    const Event &first = context.event(start), &last = context.event(end);
    require(first.is_timed && last.is_timed, "an event was created without timing", Error::invalid_handle);
    if (!first.recorded || !last.recorded) throw CallFailure{Error::invalid_handle, "an event was never recorded"};
    pointee(milliseconds) = std::chrono::duration<float, std::milli>(*last.recorded - *first.recorded).count();
  });
}

WARPSIM_ALIAS(cudaStreamSynchronize, _ptsz);
WARPSIM_ALIAS(cudaStreamQuery, _ptsz);
WARPSIM_ALIAS(cudaStreamWaitEvent, _ptsz);
WARPSIM_ALIAS(cudaStreamGetFlags, _ptsz);
WARPSIM_ALIAS(cudaStreamGetPriority, _ptsz);
WARPSIM_ALIAS(cudaStreamGetId, _ptsz);
WARPSIM_ALIAS(cudaStreamGetDevice, _ptsz);
WARPSIM_ALIAS(cudaStreamIsCapturing, _ptsz);
WARPSIM_ALIAS(cudaLaunchHostFunc, _ptsz);
WARPSIM_ALIAS(cudaStreamAddCallback, _ptsz);
WARPSIM_ALIAS(cudaEventRecord, _ptsz);
WARPSIM_ALIAS(cudaEventRecordWithFlags, _ptsz);
WARPSIM_ALIAS(cudaEventElapsedTime, _v2);
