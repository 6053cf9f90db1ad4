#include "frontend/host/context.h"

#include "frontend/host/capture.h"
#include "frontend/host/last_checks.h"
#include "frontend/host/process.h"

namespace warpsim::host {

Context::Context(Process& owner, int device_number)
    : process(owner),
      device(device_number),
      handle(owner.objects.add(ContextName{this})),
      modules(owner.simulator, !owner.settings().architecture.empty()) {}

Memory& Context::memory() const { return process.memory; }
Objects& Context::objects() const { return process.objects; }
Kernel& Context::kernel(const void* function) { return modules.kernel(process.registry.kernel(function)); }

Stream& Context::stream(Handle stream_handle) {
  constexpr sim::Address legacy = 1, per_thread = 2;
  const HostThread& thread = process.this_thread();
  sim::Address number = address_of(stream_handle);
  if (number == 0) number = thread.has_own_default_stream ? per_thread : legacy;
  if (number > per_thread) return objects().get<Stream>(stream_handle);
  Handle& own = number == legacy ? legacy_stream_ : thread_streams_[thread.number];
  if (objects().find<Stream>(own) == nullptr)
    own = create_stream(*this, number == legacy ? Stream::Kind::legacy : Stream::Kind::per_thread).handle;
  return objects().get<Stream>(own);
}

void* Context::allocate(MemoryKind kind, std::size_t bytes, const char* function, unsigned memory_flags) {
  forbid_while_capturing(process);
  // The simulator's table of the host's memory must not change under a running kernel.
  if (kind != MemoryKind::device) process.backlog.wait_for_all();
  return memory().allocate({kind, bytes, function, this, device, memory_flags});
}

void Context::free(MemoryKind kind, void* start) {
  if (start == nullptr) return;
  forbid_while_capturing(process);
  const Block* const block = memory().block_at(start);
  if (block != nullptr && block->pool) {
    process.backlog.wait_for_all();
    if (const Block* const still = memory().block_at(start)) process.order.host_frees(*still);
  } else {
    synchronize(process);
  }
  memory().free(kind, start);
}

Context& Context::usable() {
  if (sticky_error != Error::none) throw CallFailure{sticky_error, ""};
  return *this;
}

Context& Context::activate() {
  is_active = true;
  return *this;
}

void Context::reset() {
  synchronize(process);
  report_leaks(*this, /*at_reset=*/true);
  abandon_captures(*this);
  objects().remove_all_of(*this);
  memory().free_all_of(*this);
  modules.reload();
  settings = {};
  is_active = false;
  if (sticky_error != Error::none) sticky_error = Error::device_unavailable;
  if (std::ranges::none_of(process.contexts(), [](const Context& other) { return other.settings.has_used_heap; }))
    process.simulator.clear_heap();
}

}  // namespace warpsim::host
