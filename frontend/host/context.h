#pragma once

#include <cuda_runtime_api.h>

#include <array>
#include <chrono>
#include <functional>
#include <map>
#include <memory>

#include "frontend/host/failure.h"
#include "frontend/host/memory.h"
#include "frontend/host/registry.h"

/// For the functions that only compilers and other versions of the runtime call, and so no header declares.
#define WARPSIM_EXPORT extern "C" [[gnu::visibility("default")]]
/// The same function under a second name. Work is done in the order of the calls, so that serves for the forms that
/// use a per-thread default stream.
#define WARPSIM_ALIAS(function, suffix) WARPSIM_EXPORT [[gnu::alias(#function)]] decltype(function) function##suffix

namespace warpsim::host {

class Session;

struct Stream {
  unsigned flags = 0;
  int priority = 0;
};

struct Event {
  bool is_timed = true;
  std::optional<std::chrono::steady_clock::time_point> recorded;
};

/// All that cudaDeviceReset throws away.
struct DeviceState {
  explicit DeviceState(CallSites& sites);

  sim::Device device;
  Memory memory;
  std::map<cudaStream_t, Stream> streams{{nullptr, {}}, {cudaStreamLegacy, {}}, {cudaStreamPerThread, {}}};
  std::map<cudaEvent_t, Event> events;
  std::array<std::size_t, 3> limits{1024, 8 << 20, 8 << 20};  ///< By cudaLimit.
  unsigned flags = cudaDeviceMapHost;
  cudaFuncCache cache_preference = cudaFuncCachePreferNone;
};

/// The state of the runtime library in one process.
class Context {
 public:
  Context();
  ~Context();

  /// Connects to warpsim when first needed.
  Session& session();
  DeviceState& state() { return *state_; }
  Memory& memory() { return state_->memory; }
  Kernel& kernel(const void* stub) { return registry.kernel(stub, state_->device); }
  Stream& stream(cudaStream_t handle);
  Event& event(cudaEvent_t handle);
  /// For a stream or an event. None is ever given twice.
  void* new_handle() { return pointer_to(next_handle_ += 16); }

  /// The host waits for the device. The work is done already, so only what it printed is left to show.
  void synchronize();
  void reset();

  Registry registry;
  CallSites sites;
  /// Once a launch has failed, all that needs the device fails with this.
  cudaError_t sticky_error = cudaSuccess;

 private:
  std::unique_ptr<DeviceState> state_;
  std::unique_ptr<Session> session_;
  sim::Address next_handle_ = 0x1000;
};

using Work = std::function<void(Context&)>;

/// The boundary of the library: does one call's work under the lock, and turns its exceptions into CUDA's results.
cudaError_t api_call(const Work& work, const char* name = __builtin_FUNCTION());
/// For a call that still works after a launch has failed.
cudaError_t api_query(const Work& work, const char* name = __builtin_FUNCTION());

inline void require_device(int device) { require(device == 0, "the only device is number 0", cudaErrorInvalidDevice); }

}  // namespace warpsim::host
