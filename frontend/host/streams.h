#pragma once

#include <array>
#include <chrono>
#include <map>

#include "frontend/host/context.h"
#include "frontend/host/operation.h"
#include "frontend/host/order/item.h"

namespace warpsim::host {

struct Capture;
enum class CaptureMode : std::uint8_t { global, this_thread, relaxed };

/// As a rule work is done by the time its call returns, which is one of the orders that streams allow.
struct Stream {
  static constexpr const char* noun = "stream";
  enum class Kind : std::uint8_t { legacy, per_thread, blocking, non_blocking };

  Context* context;
  Kind kind;
  int priority = 0;
  Handle handle = nullptr;
  std::shared_ptr<const StreamName> name{};
  Cursor cursor{};
  std::uint64_t last_item = 0;
  std::map<int, std::array<char, 64>> attributes{};  ///< They only tune the speed, and are kept to be asked for.
  std::shared_ptr<Capture> capture{};
  std::vector<Handle> tails{};  ///< In a capture: the nodes that the next one follows.
};

struct Event {
  static constexpr const char* noun = "event";

  Context* context;
  bool is_timed = true;
  Handle handle = nullptr;
  Clock clock{};  ///< What its latest record has captured.
  std::uint64_t last_item = 0;
  std::optional<std::chrono::steady_clock::time_point> recorded{};
  /// If it was last recorded in a capture: that, and its stream's tails.
  std::shared_ptr<Capture> capture{};
  std::vector<Handle> tails{};
};

Stream& create_stream(Context& context, Stream::Kind kind, int priority = 0);
void destroy_stream(Stream& stream);

/// Carries the operation out or, if the stream is being captured, adds it to the graph.
void submit(Context& context, Handle stream, Operation operation, const StackFinder& stack = current_call_stack);

/// In a capture, an external record or wait is a node; any other only joins streams.
void record_event(Stream& stream, Handle event, bool is_external = false);
void wait_for_event(Stream& stream, Handle event, bool is_external = false);

// The host waits.
void synchronize(Stream& stream);
void synchronize(Event& event);
void synchronize(Context& context);
/// For all that it has queued on any device, as a free does.
void synchronize(Process& process);

// The host asks. These throw Error::not_ready, or else count as waits.
void query(Stream& stream);
void query(Event& event);
/// The same, but no wait: for a call that a GPU would fail if the work were still running, and that nobody repeats.
void require_done(Event& event);

}  // namespace warpsim::host
