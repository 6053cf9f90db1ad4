#include "frontend/host/context.h"

#include <fmt/core.h>
#include <unistd.h>

#include <mutex>
#include <utility>

#include "frontend/host/connection.h"
#include "frontend/support/files.h"
#include "frontend/report/render.h"
#include "frontend/support/terminal.h"

namespace warpsim::host {
namespace {

std::mutex context_lock;
thread_local cudaError_t last_error = cudaSuccess;
/// If it is set when a call begins, a signal handler has cut into another, and waiting for the lock would hang.
thread_local bool is_in_call = false;

struct CallScope {
  CallScope() { is_in_call = true; }
  ~CallScope() { is_in_call = false; }
};

/// Never destroyed, since programs call the runtime from the destructors of their own globals.
Context& the_context() {
  static Context& context = *new Context;
  return context;
}

[[gnu::destructor]] void show_last_output() {
  if (is_in_call) return;
  const std::unique_lock held(context_lock, std::try_to_lock);
  if (held) the_context().synchronize();
}

void note_failure(Context& context, const char* name, const CallFailure& failure) {
  const std::optional<CallSite>& site = context.sites.locate(failure.stack.value_or(current_call_stack()));
  context.session().note(fmt::format("{}{} returns {}: {}", name, site ? " at " + site->text() : "",
                                     cudaGetErrorName(failure.code), failure.cause));
}

cudaError_t attempt(Context& context, const Work& work, const char* name) {
  CallFailure failure{};
  try {
    work(context);
    return cudaSuccess;
  } catch (const CallFailure& thrown) {
    failure = thrown;
  } catch (const sim::AddressError& error) {
    failure = {cudaErrorInvalidValue, error.what()};
  } catch (const std::bad_alloc&) {
    failure = {cudaErrorMemoryAllocation, "this machine is out of memory"};
  }
  note_failure(context, name, failure);
  return failure.code;
}

[[noreturn]] void refuse(Context& context, const isa::InputError& error) {
  try {
    context.session().refuse(error);
  } catch (const isa::InputError&) {
    support::write_stderr(report::render(error, support::wants_colour(STDERR_FILENO)));
    _exit(2);
  }
}

cudaError_t enter(const Work& work, const char* name, bool needs_device) {
  if (is_in_call) return cudaErrorNotPermitted;
  const CallScope scope;
  const std::lock_guard held(context_lock);
  Context& context = the_context();
  try {
    const cudaError_t error =
        needs_device && context.sticky_error ? context.sticky_error : attempt(context, work, name);
    if (error != cudaSuccess) last_error = error;
    return error;
  } catch (const isa::InputError& error) {
    refuse(context, error);
  } catch (const std::exception& error) {
    refuse(context, isa::InputError(error.what()));
  }
}

}  // namespace

DeviceState::DeviceState(CallSites& sites) : memory(device, sites) {
  device.set_heap_limit(limits[cudaLimitMallocHeapSize]);
}

Context::Context() : state_(std::make_unique<DeviceState>(sites)) {}

Context::~Context() = default;

Session& Context::session() {
  if (!session_ || !session_->is_of_this_process()) session_ = std::make_unique<Session>();
  return *session_;
}

Stream& Context::stream(cudaStream_t handle) {
  const auto at = state_->streams.find(handle);
  require(at != state_->streams.end(), "that stream was never created, or has been destroyed",
          cudaErrorInvalidResourceHandle);
  return at->second;
}

Event& Context::event(cudaEvent_t handle) {
  const auto at = state_->events.find(handle);
  require(at != state_->events.end(), "that event was never created, or has been destroyed",
          cudaErrorInvalidResourceHandle);
  return at->second;
}

void Context::synchronize() {
  if (session_ && session_->is_of_this_process()) session_->flush_printed();
}

void Context::reset() {
  synchronize();
  if (sticky_error != cudaSuccess) sticky_error = cudaErrorDevicesUnavailable;
  state_ = std::make_unique<DeviceState>(sites);
  registry.reload(state_->device);
  last_error = cudaSuccess;
}

cudaError_t api_call(const Work& work, const char* name) { return enter(work, name, true); }
cudaError_t api_query(const Work& work, const char* name) { return enter(work, name, false); }

}  // namespace warpsim::host

cudaError_t cudaGetLastError() { return std::exchange(warpsim::cuda::last_error, cudaSuccess); }
cudaError_t cudaPeekAtLastError() { return warpsim::cuda::last_error; }
