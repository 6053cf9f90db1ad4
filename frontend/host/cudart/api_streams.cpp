// Streams and events.
#include <algorithm>

#include "frontend/host/capture.h"
#include "frontend/host/cudart/call.h"

using namespace warpsim;
using namespace warpsim::cudart;
using namespace warpsim::host;

namespace {

constexpr int least_priority = 0, greatest_priority = -5;

Event& event_of(Context& context, cudaEvent_t event) { return context.objects().get<Event>(event); }

}  // namespace

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  return api_call([&](Context& context) {
    require_flags(flags, cudaStreamNonBlocking);
    pointee(stream);
    const Stream::Kind kind = flags == 0 ? Stream::Kind::blocking : Stream::Kind::non_blocking;
    *stream = handle_as<cudaStream_t>(
        create_stream(context, kind, std::clamp(priority, greatest_priority, least_priority)).handle);
  });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return cudaStreamCreateWithPriority(stream, flags, least_priority);
}

cudaError_t cudaStreamCreate(cudaStream_t* stream) { return cudaStreamCreateWithFlags(stream, cudaStreamDefault); }

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return api_call([&](Context& context) { destroy_stream(context.stream(stream)); });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return api_call([&](Context& context) { synchronize(context.stream(stream)); });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return api_call([&](Context& context) { query(context.stream(stream)); });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  return api_call([&](Context& context) {
    require_flags(flags, cudaEventWaitExternal);
    wait_for_event(context.stream(stream), event, flags != 0);
  });
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  return api_call([&](Context& context) {
    pointee(flags) =
        context.stream(stream).kind == Stream::Kind::non_blocking ? cudaStreamNonBlocking : cudaStreamDefault;
  });
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  return api_call([&](Context& context) { pointee(priority) = context.stream(stream).priority; });
}

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long* id) {
  return api_call([&](Context& context) { pointee(id) = address_of(context.stream(stream).handle); });
}

cudaError_t cudaStreamGetDevice(cudaStream_t stream, int* device) {
  return api_call([&](Context& context) { pointee(device) = context.stream(stream).context->device; });
}

cudaError_t cudaStreamGetAttribute(cudaStream_t stream, cudaLaunchAttributeID attribute,
                                   cudaLaunchAttributeValue* value) {
  return api_call([&](Context& context) {
    Stream& found = context.stream(stream);
    std::ranges::copy(found.attributes[attribute], pointee(value).pad);
    if (attribute == cudaLaunchAttributePriority) value->priority = found.priority;
  });
}

cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaLaunchAttributeID attribute,
                                   const cudaLaunchAttributeValue* value) {
  return api_call([&](Context& context) {
    Stream& found = context.stream(stream);
    std::ranges::copy(pointee(value).pad, found.attributes[attribute].begin());
    if (attribute == cudaLaunchAttributePriority)
      found.priority = std::clamp(value->priority, greatest_priority, least_priority);
  });
}

cudaError_t cudaStreamCopyAttributes(cudaStream_t to, cudaStream_t from) {
  return api_call([&](Context& context) { context.stream(to).attributes = context.stream(from).attributes; });
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  return api_call([&](Context&) {
    give_if_wanted(least, least_priority);
    give_if_wanted(greatest, greatest_priority);
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  return api_call([&](Context& context) {
    require(function != nullptr, "the function is null");
    submit(context, stream, HostCall{function, data});
  });
}

// Unlike a host function, this is called after a fault too, and told of it.
cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data, unsigned flags) {
  return api_query([&](Process& process) {
    require(callback != nullptr && flags == 0, "the callback is null, or the flags are not 0");
    Context& context = process.runtime_context();
    if (const std::shared_ptr<Capture>& capture = context.stream(stream).capture)
      invalidate(*capture, Error::capture_unsupported, "a graph cannot hold a callback, only a host function");
    using Call = std::function<void()>;
    auto* const call =
        new Call([=, &context] { callback(stream, static_cast<cudaError_t>(context.sticky_error), data); });
    submit(context, stream, HostCall{[](void* bound) { (*std::unique_ptr<Call>(static_cast<Call*>(bound)))(); }, call});
  });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return api_call([&](Context& context) {
    require_flags(flags, cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess);
    const bool is_timed = (flags & cudaEventDisableTiming) == 0;
    require(!is_timed || (flags & cudaEventInterprocess) == 0, "an event for other processes cannot be timed");
    pointee(event) = handle_as<cudaEvent_t>(context.objects().add(Event{&context, is_timed}, &context));
    event_of(context, *event).handle = *event;
  });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) { return cudaEventCreateWithFlags(event, cudaEventDefault); }

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return api_call([&](Context& context) { context.objects().remove<Event>(event); });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return api_call([&](Context& context) { record_event(context.stream(stream), event); });
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  return api_call([&](Context& context) {
    require_flags(flags, cudaEventRecordExternal);
    record_event(context.stream(stream), event, flags != 0);
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return api_call([&](Context& context) { synchronize(event_of(context, event)); });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return api_call([&](Context& context) { query(event_of(context, event)); });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return api_call([&](Context& context) {
    pointee(milliseconds);
    Event &first = event_of(context, start), &last = event_of(context, end);
    for (Event* event : {&first, &last}) require_done(*event);
    require(first.is_timed && last.is_timed, "an event was created without timing", Error::invalid_handle);
    require(first.context == last.context, "the events belong to different devices or contexts", Error::invalid_handle);
    if (!first.recorded || !last.recorded) throw CallFailure{Error::invalid_handle, "an event was never recorded"};
    *milliseconds = std::chrono::duration<float, std::milli>(*last.recorded - *first.recorded).count();
  });
}
