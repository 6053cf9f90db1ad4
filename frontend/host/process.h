#pragma once

#include <atomic>
#include <deque>

#include "frontend/host/backlog.h"
#include "frontend/host/context.h"
#include "frontend/host/last_checks.h"
#include "frontend/host/memory/virtual_memory.h"
#include "frontend/host/stream_order.h"
#include "frontend/host/streams.h"
#include "frontend/session/channel/settings.h"

namespace warpsim::host {

class Connection;

/// What CUDA keeps for each thread of the host.
struct HostThread {
  explicit HostThread(std::size_t place) : number(place) {}

  std::size_t number;
  std::vector<Context*> contexts{};  ///< A stack, whose top is the current one.
  CaptureMode capture_mode = CaptureMode::global;
  // Of the call that is under way.
  const char* call = "";
  bool has_own_default_stream = false;
  /// How often the program has fetched an error, or put one into words. The thread counts without the lock.
  std::atomic<std::uint64_t> errors_read = 0;
};

/// One of the devices that a program sees.
struct Gpu {
  Context* primary;
  unsigned retains = 0;  ///< Of the primary context, through the driver API.
  std::shared_ptr<Pool> default_pool{}, current_pool{}, graph_pool{};
  bool is_used_by_runtime = false;  ///< Which so retains the primary context too.
};

/// All that one process has of CUDA. Its devices share one simulator, as real ones share one space of addresses.
class Process {
 public:
  Process();
  ~Process();

  /// Connects to warpsim when first needed.
  Connection& connection();
  /// Whether it has connected, and is no fork of a process that had. A fork's memory and work are its parent's to
  /// report.
  bool is_original() const;
  const session::RuntimeSettings& settings();
  const sim::Hardware& hardware();
  /// As the device reports it.
  unsigned compute_capability();

  /// Throws CallFailure for a number that no device has.
  Gpu& gpu(int device);
  HostThread& this_thread();
  Context& create_context(int device) { return contexts_.emplace_back(*this, device); }
  std::deque<Context>& contexts() { return contexts_; }
  /// This thread's, as the driver API needs it.
  Context& current_context();
  /// As the runtime API needs it: if the thread has none, the first device's primary one becomes current.
  Context& runtime_context();

  /// Whether it has memory that both the host and kernels can reach.
  bool shares_memory_with_host() const { return !memory.host_blocks().empty() || registry.has_managed_variables(); }
  /// Tells the user: `cudaMemcpy at main.cu:21` and then `text`.
  void note(std::string_view call, const CallStack& stack, std::string_view text);
  /// Unloads it from every context, and forgets it.
  void remove_image(Image& image);
  /// The host waits for a device. The work is done already, so only what it printed is left to show.
  void show_output();
  /// Runs a function of the program without the lock, since it may wait for threads that use CUDA.
  void call_program(const std::function<void()>& function);

  HandoverLock lock;
  bool is_initialised = false;  ///< By `cuInit`, or by any use of the runtime API.
  sim::Device simulator;
  CallSites sites;
  Memory memory{simulator, sites};
  VirtualMemory virtual_memory{memory};
  Registry registry;
  Objects objects;
  std::vector<std::shared_ptr<Capture>> captures;  ///< Those that are under way.
  HostFindings findings{sites, memory};
  StreamOrder order{*this};
  Backlog backlog{*this};
  RefusedLaunches refused_launches;
  std::uint64_t streams_made = 0;
  const Context* first_context_with_streams = nullptr;

 private:
  pid_t original_ = 0;
  std::unique_ptr<Connection> connection_;
  std::vector<Gpu> gpus_;
  std::deque<Context> contexts_;  // None is ever removed, so that threads and graphs may point to them.
  std::deque<HostThread> threads_;
};

}  // namespace warpsim::host
