#pragma once

#include <map>

#include "frontend/host/code/modules.h"
#include "frontend/host/memory/memory.h"
#include "frontend/host/progress.h"

namespace warpsim::host {

class Process;
struct Stream;

struct Limits {
  std::size_t stack_bytes = 1024, printf_bytes = 8 << 20, heap_bytes = 8 << 20;
  /// These only tune a GPU's speed, and are kept to be asked for.
  std::size_t pending_launches = 2048, fetch_granularity = 64, persisting_cache_bytes = 0;
};

/// A CUDA context: what a process has on one device. The runtime API uses each device's primary one.
class Context {
 public:
  Context(Process& owner, int device_number);

  Memory& memory() const;
  Objects& objects() const;
  Kernel& kernel(const void* function);
  /// Null is the default stream, and 1 and 2 name the legacy and the thread's own.
  Stream& stream(Handle handle);

  /// As Memory::allocate and Memory::free, for the calls that are not ordered by a stream.
  void* allocate(MemoryKind kind, std::size_t bytes, const char* function, unsigned memory_flags = 0);
  void free(MemoryKind kind, void* start);

  /// Throws the sticky error, if there is one.
  Context& usable();
  /// Makes it ready for use, if it is new or has been reset.
  Context& activate();
  /// Throws away all that it has.
  void reset();

  /// What a reset forgets.
  struct Settings {
    Limits limits;
    unsigned cache_preference = 0;
    DeviceSet peers;
    bool has_used_heap = false, has_printed = false;
  };

  Process& process;
  const int device;
  const Handle handle;
  Modules modules;
  Settings settings;
  Progress progress;
  bool has_blocking_stream = false;
  unsigned flags = 0;
  bool is_active = false;
  /// Once a launch has failed, all that needs the context fails with this.
  Error sticky_error = Error::none;

 private:
  Handle legacy_stream_ = nullptr;
  std::map<std::size_t, Handle> thread_streams_;  // By HostThread::number.
};

/// What a context's handle stands for.
struct ContextName {
  static constexpr const char* noun = "context";
  static constexpr Error bad_handle = Error::invalid_context;

  Context* context;
};

}  // namespace warpsim::host
