#include "frontend/host/streams.h"

#include "frontend/host/capture.h"
#include "frontend/host/execute.h"
#include "frontend/host/process.h"

namespace warpsim::host {
namespace {

void finish_waiting(Process& process) {
  process.show_output();
  process.memory.trim_pools();
}

}  // namespace

Stream& create_stream(Context& context, Stream::Kind kind, int priority) {
  const auto stream = std::make_shared<Stream>(Stream{&context, kind, priority});
  stream->handle = context.objects().add_shared(stream, &context);
  return *stream;
}

void destroy_stream(Stream& stream) {
  require(stream.kind == Stream::Kind::blocking || stream.kind == Stream::Kind::non_blocking,
          "that is a default stream", Error::invalid_handle);
  if (stream.capture && stream.capture->origin == stream.handle) abandon_capture(stream);
  stream.context->objects().remove<Stream>(stream.handle);
}

void submit(Context& context, Handle stream_handle, Operation operation, const StackFinder& stack) {
  Stream& stream = context.stream(stream_handle);
  require(!std::holds_alternative<KernelLaunch>(operation) || stream.context == &context,
          "that stream belongs to another device or context", Error::invalid_handle);
  check_legacy_use(stream);
  if (stream.capture) return capture(stream, std::move(operation), stack());
  execute(context, operation, stack);
}

void record_event(Stream& stream, Handle handle, bool is_external) {
  Event& event = stream.context->objects().get<Event>(handle);
  require(event.context == stream.context, "the event and the stream belong to different devices or contexts",
          Error::invalid_handle);
  require(!is_external || stream.capture, "an external record needs a stream that is being captured",
          Error::illegal_state);
  if (!stream.capture || is_external) return submit(*stream.context, stream.handle, RecordEvent{handle});
  require_valid(*stream.capture);
  event.capture = stream.capture;
  event.tails = stream.tails;
}

void wait_for_event(Stream& stream, Handle handle, bool is_external) {
  const Event& event = stream.context->objects().get<Event>(handle);
  require(!is_external || stream.capture, "an external wait needs a stream that is being captured",
          Error::illegal_state);
  if (!is_external && (stream.capture || event.capture)) return join_capture(stream, event);
  submit(*stream.context, stream.handle, WaitForEvent{handle});
}

void synchronize(Stream& stream) {
  if (stream.capture) invalidate(*stream.capture, Error::capture_unsupported, "that stream is being captured");
  check_legacy_use(stream);
  finish_waiting(stream.context->process);
}

void synchronize(Event& event) {
  if (event.capture) {
    require(!event.capture->has_ended, "that event was last recorded in a capture");
    invalidate(*event.capture, Error::captured_event, "that event was recorded in a capture");
  }
  finish_waiting(event.context->process);
}

void synchronize(Context& context) {
  for (const std::shared_ptr<Capture>& capture : context.process.captures) {
    if (capture->context == &context) invalidate(*capture, Error::capture_unsupported, "a stream is being captured");
  }
  finish_waiting(context.process);
}

}  // namespace warpsim::host
