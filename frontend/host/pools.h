#pragma once

#include "frontend/host/context.h"
#include "frontend/host/operation.h"

namespace warpsim::host {

std::shared_ptr<Pool> create_pool(Objects& objects, Pool pool);
/// What was allocated from it stays until it is freed.
void destroy_pool(Process& process, Handle pool);

/// With no `pool`, from the current one of the stream's device. In a capture it makes a node.
void* allocate_in_stream(Context& context, Handle stream, std::size_t bytes, std::shared_ptr<Pool> pool = {});
void free_in_stream(Context& context, Handle stream, void* start);

/// Takes the addresses for a graph's memory node.
Allocate reserve_for_graph(Context& context, int device, std::size_t bytes);

}  // namespace warpsim::host
