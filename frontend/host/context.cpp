#include "frontend/host/context.h"

#include "frontend/host/connection.h"

namespace warpsim::host {

DeviceState::DeviceState(CallSites& sites) : memory(device, sites) { device.set_heap_limit(limits.heap_bytes); }

Context::Context()
    : sites([this](const auto& file, const auto& addresses) { return connection().locate(file, addresses); }),
      state_(std::make_unique<DeviceState>(sites)) {}
Context::~Context() = default;

Connection& Context::connection() {
  if (!connection_ || !connection_->is_of_this_process()) connection_ = std::make_unique<Connection>();
  return *connection_;
}

void* Context::allocate(MemoryKind kind, std::size_t bytes, const char* function) {
  const session::RuntimeSettings& settings = connection().settings();
  memory().name_eagerly(settings.trace || settings.debugging);
  return memory().allocate(kind, bytes, function);
}

Stream& Context::stream(Handle handle) {
  const auto at = state_->streams.find(handle);
  require(at != state_->streams.end(), "that stream was never created, or has been destroyed", Error::invalid_handle);
  return at->second;
}

Event& Context::event(Handle handle) {
  const auto at = state_->events.find(handle);
  require(at != state_->events.end(), "that event was never created, or has been destroyed", Error::invalid_handle);
  return at->second;
}

void Context::synchronize() {
  if (connection_ && connection_->is_of_this_process()) connection_->flush_printed();
}

void Context::reset() {
  synchronize();
  if (sticky_error != Error::none) sticky_error = Error::device_unavailable;
  state_ = std::make_unique<DeviceState>(sites);
  registry.reload(state_->device);
}

}  // namespace warpsim::host
