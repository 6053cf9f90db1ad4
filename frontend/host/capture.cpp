#include "frontend/host/capture.h"

#include <algorithm>
#include <set>

namespace warpsim::host {
namespace {

void finish(Capture& capture) {
  Process& process = capture.context->process;
  capture.has_ended = true;
  for (const Handle handle : capture.streams) {
    if (Stream* const stream = process.objects.find<Stream>(handle)) {
      stream->capture.reset();
      stream->tails.clear();
    }
  }
  std::erase_if(process.captures, [&](const auto& other) { return other.get() == &capture; });
}

/// Whether the origin has waited for the work of every other stream.
bool is_joined(const Capture& capture, const Stream& origin) {
  const std::set<Handle> awaited = ancestors_of(*capture.graph, origin.tails);
  return std::ranges::all_of(capture.streams, [&](Handle handle) {
    const Stream* const stream = capture.context->objects().find<Stream>(handle);
    return stream == nullptr || std::ranges::all_of(stream->tails, [&](Handle tail) { return awaited.contains(tail); });
  });
}

}  // namespace

void begin_capture(Stream& stream, CaptureMode mode, std::shared_ptr<Graph> graph, std::span<const Handle> tails) {
  Process& process = stream.context->process;
  require(stream.kind != Stream::Kind::legacy, "the legacy default stream cannot be captured",
          Error::capture_unsupported);
  require(!stream.capture, "that stream is being captured already", Error::illegal_state);
  const bool owns_graph = !graph;
  if (owns_graph) graph = create_graph(process.objects);
  for (const Handle tail : tails) graph->node(tail);
  stream.capture = std::make_shared<Capture>(Capture{stream.context, stream.handle, std::move(graph), owns_graph, mode,
                                                     &process.this_thread(), address_of(process.objects.new_handle())});
  process.captures.push_back(stream.capture);
  add_tails(stream, tails);
}

Handle end_capture(Stream& stream) {
  const std::shared_ptr<Capture> capture = stream.capture;
  require(capture != nullptr, "that stream is not being captured", Error::illegal_state);
  if (capture->origin != stream.handle)
    invalidate(*capture, Error::capture_unmatched, "the capture began in another stream");
  try {
    require(capture->mode == CaptureMode::relaxed || capture->thread == &stream.context->process.this_thread(),
            "the capture began in another thread", Error::capture_wrong_thread);
    require_valid(*capture);
    require(is_joined(*capture, stream), "the stream has not waited for all those that it forked",
            Error::capture_unjoined);
  } catch (const CallFailure&) {
    abandon_capture(stream);
    throw;
  }
  finish(*capture);
  return capture->graph->handle;
}

void abandon_capture(Stream& origin) {
  const std::shared_ptr<Capture> capture = origin.capture;
  finish(*capture);
  if (capture->owns_graph) forget(origin.context->objects(), *capture->graph);
}

void abandon_captures(const Context& context) {
  for (const std::shared_ptr<Capture>& capture : std::vector(context.process.captures)) {
    if (capture->context == &context) abandon_capture(context.objects().get<Stream>(capture->origin));
  }
}

void capture(Stream& stream, Operation operation, const CallStack& stack) {
  require_valid(*stream.capture);
  stream.tails = {add_node(*stream.context, *stream.capture->graph, stream.tails, std::move(operation), stack)};
}

void join_capture(Stream& stream, const Event& event) {
  if (stream.capture) require_valid(*stream.capture);
  if (!event.capture) {
    if (!event.recorded) return;
    invalidate(*stream.capture, Error::capture_isolation, "that event was recorded outside the capture");
  }
  require(!event.capture->has_ended, "that event was last recorded in a capture that has ended");
  if (stream.kind == Stream::Kind::legacy)
    invalidate(*event.capture, Error::capture_implicit, "the legacy default stream cannot join a capture");
  if (!stream.capture) {
    stream.capture = event.capture;
    stream.capture->streams.push_back(stream.handle);
  } else if (stream.capture != event.capture) {
    event.capture->is_valid = false;
    invalidate(*stream.capture, Error::capture_merge, "that event was recorded in another capture");
  }
  add_tails(stream, event.tails);
}

void add_tails(Stream& stream, std::span<const Handle> nodes) {
  for (const Handle node : nodes) {
    stream.capture->graph->node(node);
    if (std::ranges::find(stream.tails, node) == stream.tails.end()) stream.tails.push_back(node);
  }
}

void invalidate(Capture& capture, Error error, const char* cause) {
  capture.is_valid = false;
  throw CallFailure{error, cause};
}

void require_valid(const Capture& capture) {
  require(capture.is_valid, "an earlier error has spoilt the capture", Error::capture_invalidated);
}

Capture* capture_in_way_of(const Stream& stream) {
  if (stream.kind != Stream::Kind::legacy) return nullptr;
  for (const std::shared_ptr<Capture>& capture : stream.context->process.captures) {
    for (const Handle handle : capture->streams) {
      const Stream* const other = stream.context->objects().find<Stream>(handle);
      if (other != nullptr && other->context == stream.context && other->kind != Stream::Kind::non_blocking)
        return capture.get();
    }
  }
  return nullptr;
}

void check_legacy_use(const Stream& stream) {
  if (Capture* const capture = capture_in_way_of(stream))
    invalidate(*capture, Error::capture_implicit,
               "the legacy default stream would wait for one that is being captured");
}

void forbid_while_capturing(Process& process) {
  const HostThread& thread = process.this_thread();
  if (thread.capture_mode == CaptureMode::relaxed) return;
  for (const std::shared_ptr<Capture>& capture : process.captures) {
    const bool is_strict = capture->thread == &thread
                               ? capture->mode != CaptureMode::relaxed
                               : capture->mode == CaptureMode::global && thread.capture_mode == CaptureMode::global;
    if (is_strict) invalidate(*capture, Error::capture_unsupported, "only a relaxed capture allows that call");
  }
}

}  // namespace warpsim::host
