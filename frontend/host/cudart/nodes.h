#pragma once

#include <driver_types.h>

#include "frontend/host/graph.h"

namespace warpsim::cudart {

/// Makes a node's operation from what the program has given. It runs within the call, and so may throw CallFailure.
using Maker = std::function<host::Operation(host::Context&)>;

cudaGraphNodeType type_of(const host::Operation& operation);
host::Allocate allocation_of(host::Context& context, cudaMemAllocNodeParams& parameters);
/// For a node of any type. It fills in the results that some have: an address, or the graphs of a conditional's bodies.
host::Operation operation_of(host::Context& context, cudaGraphNodeParams& parameters);

// Each of these is a whole call of the API.
cudaError_t add_to_graph(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies, size_t count,
                         const Maker& make, const char* name = __builtin_FUNCTION());
cudaError_t set_in_graph(cudaGraphNode_t node, const Maker& make, const char* name = __builtin_FUNCTION());
cudaError_t set_in_executable(cudaGraphExec_t executable, cudaGraphNode_t node, const Maker& make,
                              const char* name = __builtin_FUNCTION());

}  // namespace warpsim::cudart
