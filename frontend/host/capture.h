#pragma once

#include "frontend/host/graph.h"
#include "frontend/host/process.h"

namespace warpsim::host {

/// Streams whose work becomes the nodes of a graph, and does not run.
struct Capture {
  Context* context;
  Handle origin;  ///< The stream in which it began.
  std::shared_ptr<Graph> graph;
  bool owns_graph;
  CaptureMode mode;
  const HostThread* thread;
  std::uint64_t number;
  std::vector<Handle> streams{origin};
  bool is_valid = true, has_ended = false;
};

/// With no `graph`, it makes one.
void begin_capture(Stream& stream, CaptureMode mode, std::shared_ptr<Graph> graph = {},
                   std::span<const Handle> tails = {});
/// Returns the graph.
Handle end_capture(Stream& stream);
void abandon_capture(Stream& origin);
void abandon_captures(const Context& context);

void capture(Stream& stream, Operation operation, const CallStack& stack);
/// A wait in which the stream, the event or both belong to a capture.
void join_capture(Stream& stream, const Event& event);
/// Adds to the nodes that the stream's next one follows.
void add_tails(Stream& stream, std::span<const Handle> nodes);

// What a capture forbids. Each of these spoils the capture, and throws.

[[noreturn]] void invalidate(Capture& capture, Error error, const char* cause);
void require_valid(const Capture& capture);
/// The legacy stream waits for all blocking streams, which it cannot do for one that is being captured.
void check_legacy_use(const Stream& stream);
/// The capture that such a use would spoil, or null.
Capture* capture_in_way_of(const Stream& stream);
/// For a call such as cudaMalloc, which a graph would not repeat.
void forbid_while_capturing(Process& process);

}  // namespace warpsim::host
