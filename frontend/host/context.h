#pragma once

#include <chrono>
#include <map>
#include <memory>

#include "frontend/host/failure.h"
#include "frontend/host/memory.h"
#include "frontend/host/registry.h"

namespace warpsim::host {

class Connection;

/// Names a stream or an event.
using Handle = const void*;

struct Stream {
  unsigned flags = 0;
  int priority = 0;
};

struct Event {
  bool is_timed = true;
  std::optional<std::chrono::steady_clock::time_point> recorded;
};

struct Limits {
  std::size_t stack_bytes = 1024, printf_bytes = 8 << 20, heap_bytes = 8 << 20;
};

/// All that a reset of the device throws away.
struct DeviceState {
  explicit DeviceState(CallSites& sites);

  sim::Device device;
  Memory memory;
  /// The handles 0, 1 and 2 are those of the default streams.
  std::map<Handle, Stream> streams{{nullptr, {}}, {pointer_to(1), {}}, {pointer_to(2), {}}};
  std::map<Handle, Event> events;
  Limits limits;
  /// These only tune a GPU's speed, and are kept to be asked for.
  unsigned flags = 0, cache_preference = 0;
};

/// What one process has on the device.
class Context {
 public:
  Context();
  ~Context();

  /// Connects to warpsim when first needed.
  Connection& connection();

  DeviceState& state() { return *state_; }
  Memory& memory() { return state_->memory; }
  Kernel& kernel(const void* stub) { return registry.kernel(stub, state_->device); }
  Stream& stream(Handle handle);
  Event& event(Handle handle);
  /// For a stream or an event. None is ever given twice.
  void* new_handle() { return pointer_to(next_handle_ += 16); }

  /// As Memory::allocate, with a name from the source at once if a trace or the debugger will show it.
  void* allocate(MemoryKind kind, std::size_t bytes, const char* function);

  /// The host waits for the device. The work is done already, so only what it printed is left to show.
  void synchronize();
  void reset();

  Registry registry;
  CallSites sites;
  /// Once a launch has failed, all that needs the device fails with this.
  Error sticky_error = Error::none;

 private:
  std::unique_ptr<DeviceState> state_;
  std::unique_ptr<Connection> connection_;
  sim::Address next_handle_ = 0x1000;
};

}  // namespace warpsim::host
