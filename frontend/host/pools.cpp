#include "frontend/host/pools.h"

#include "frontend/host/capture.h"
#include "frontend/host/process.h"

namespace warpsim::host {

std::shared_ptr<Pool> create_pool(Objects& objects, Pool pool) {
  auto shared = std::make_shared<Pool>(pool);
  shared->handle = objects.add_shared(shared);
  return shared;
}

void destroy_pool(Process& process, Handle handle) {
  Gpu& gpu = process.gpu(process.objects.get<Pool>(handle).device);
  require(handle != gpu.default_pool->handle, "a device's default pool cannot be destroyed");
  if (handle == gpu.current_pool->handle) gpu.current_pool = gpu.default_pool;
  process.objects.remove<Pool>(handle);
}

void* allocate_in_stream(Context& context, Handle stream_handle, std::size_t bytes, std::shared_ptr<Pool> pool) {
  const Stream& stream = context.stream(stream_handle);
  check_legacy_use(stream);
  if (!pool) pool = context.process.gpu(stream.context->device).current_pool;
  const int device = pool->device;
  if (!stream.capture || bytes == 0) {
    void* const start = context.memory().allocate({.kind = MemoryKind::device,
                                                   .bytes = bytes,
                                                   .function = "cudaMalloc",
                                                   .owner = stream.context,
                                                   .device = device,
                                                   .pool = std::move(pool)});
    if (start != nullptr) submit(context, stream_handle, Allocate{{start, [](void*) {}}});
    return start;
  }
  const Allocate allocate = reserve_for_graph(context, device, bytes);
  submit(context, stream_handle, allocate);
  return allocate.start.get();
}

void free_in_stream(Context& context, Handle stream, void* start) {
  context.stream(stream);
  const Block* const block = context.memory().block_at(start);
  require(block == nullptr || block->kind != MemoryKind::managed, "managed memory needs cudaFree",
          Error::not_supported);
  if (start != nullptr) submit(context, stream, Free{start});
}

Allocate reserve_for_graph(Context& context, int device, std::size_t bytes) {
  require(bytes != 0, "the size is 0");
  Memory& memory = context.memory();
  void* const start = memory.allocate({.kind = MemoryKind::device,
                                       .bytes = bytes,
                                       .function = "cudaMalloc",
                                       .owner = &context,
                                       .device = device,
                                       .pool = context.process.gpu(device).graph_pool,
                                       .is_graphs = true,
                                       .is_dormant = true});
  return {{start, [&memory](void* gone) { memory.disown(gone); }}};
}

}  // namespace warpsim::host
