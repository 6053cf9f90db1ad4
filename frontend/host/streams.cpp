#include "frontend/host/streams.h"

#include <fmt/core.h>

#include "frontend/host/capture.h"
#include "frontend/host/process.h"
#include "frontend/host/submission.h"

namespace warpsim::host {
namespace {

StreamName name_for(Context& context, Stream::Kind kind) {
  Process& process = context.process;
  const std::string device = process.settings().devices > 1 ? fmt::format(" of device {}", context.device) : "";
  if (kind == Stream::Kind::legacy) return {"the legacy default stream" + device};
  if (kind == Stream::Kind::per_thread)
    return {fmt::format("host thread {}'s default stream", process.this_thread().number + 1) + device};
  return {fmt::format("stream {}", ++process.streams_made) + device, current_call_stack()};
}

/// The legacy stream and one blocking stream take turns.
void look_for_concurrency(Context& context, Stream::Kind kind) {
  Process& process = context.process;
  if (process.first_context_with_streams == nullptr) process.first_context_with_streams = &context;
  const bool is_second = kind != Stream::Kind::legacy && std::exchange(context.has_blocking_stream, true);
  if (is_second || kind == Stream::Kind::non_blocking || process.first_context_with_streams != &context)
    process.order.note_concurrency();
}

void end_wait(Context& context, const Clock& clock, std::uint64_t after) {
  Process& process = context.process;
  process.order.host_waits(clock, after);
  process.show_output();
  process.memory.trim_pools();
}

Backlog::Selector work_of(Stream& stream) {
  return [probe = Task{stream.context->objects().share<Stream>(stream.handle)}](const Task& task) {
    return task.stream == probe.stream || (probe.stream->kind == Stream::Kind::legacy && probe.follows(task));
  };
}

Backlog::Selector work_of(const Event& event) {
  return [&](const Task& task) { return task.event == &event; };
}

/// A fault that shows only now is the result of the wait.
void wait_for(Context& context, const Backlog::Selector& is_meant) {
  if (context.process.backlog.is_empty()) return;
  context.process.backlog.wait_for(is_meant);
  context.usable();
}

void check_not_captured(const Event& event) {
  if (!event.capture) return;
  require(!event.capture->has_ended, "that event was last recorded in a capture");
  invalidate(*event.capture, Error::captured_event, "that event was recorded in a capture");
}

}  // namespace

Stream& create_stream(Context& context, Stream::Kind kind, int priority) {
  const auto stream = std::make_shared<Stream>(Stream{&context, kind, priority});
  stream->name = std::make_shared<StreamName>(name_for(context, kind));
  stream->handle = context.objects().add_shared(stream, &context);
  look_for_concurrency(context, kind);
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
  issue(context, context.objects().share<Stream>(stream.handle), std::move(operation), stack);
}

void record_event(Stream& stream, Handle handle, bool is_external) {
  const std::shared_ptr<Event> event = stream.context->objects().share<Event>(handle);
  require(event->context == stream.context, "the event and the stream belong to different devices or contexts",
          Error::invalid_handle);
  require(!is_external || stream.capture, "an external record needs a stream that is being captured",
          Error::illegal_state);
  if (!stream.capture) event->capture.reset();
  if (!stream.capture || is_external) return submit(*stream.context, stream.handle, RecordEvent{event});
  require_valid(*stream.capture);
  event->capture = stream.capture;
  event->tails = stream.tails;
}

void wait_for_event(Stream& stream, Handle handle, bool is_external) {
  const std::shared_ptr<Event> event = stream.context->objects().share<Event>(handle);
  require(!is_external || stream.capture, "an external wait needs a stream that is being captured",
          Error::illegal_state);
  if (!is_external && (stream.capture || event->capture)) return join_capture(stream, *event);
  submit(*stream.context, stream.handle, WaitForEvent{event});
}

void synchronize(Stream& stream) {
  if (stream.capture) invalidate(*stream.capture, Error::capture_unsupported, "that stream is being captured");
  check_legacy_use(stream);
  const Backlog::Selector is_its_work = work_of(stream);  // This holds the stream.
  wait_for(*stream.context, is_its_work);
  if (stream.kind == Stream::Kind::legacy) stream.cursor.follow(stream.context->progress.of_blocking_streams());
  end_wait(*stream.context, stream.cursor.share(), stream.last_item);
}

void synchronize(Event& event) {
  check_not_captured(event);
  const std::shared_ptr<Event> held = event.context->objects().share<Event>(event.handle);
  wait_for(*event.context, work_of(event));
  end_wait(*event.context, event.clock, event.last_item);
}

void synchronize(Context& context) {
  for (const std::shared_ptr<Capture>& capture : context.process.captures) {
    if (capture->context == &context) invalidate(*capture, Error::capture_unsupported, "a stream is being captured");
  }
  wait_for(context, [&](const Task& task) { return task.stream->context == &context; });
  end_wait(context, context.progress.of_all_streams(), 0);
}

void synchronize(Process& process) {
  process.backlog.wait_for_all();
  Clock all;
  for (Context& context : process.contexts()) all.join(context.progress.of_all_streams());
  process.order.host_waits(all);
  process.show_output();
}

void query(Stream& stream) {
  require(stream.capture || stream.context->process.backlog.is_done(work_of(stream)), "", Error::not_ready);
  synchronize(stream);
}

void query(Event& event) {
  require_done(event);
  synchronize(event);
}

void require_done(Event& event) {
  require(event.context->process.backlog.is_done(work_of(event)), "", Error::not_ready);
  check_not_captured(event);
}

}  // namespace warpsim::host
