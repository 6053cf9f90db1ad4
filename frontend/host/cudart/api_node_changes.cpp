// Adding nodes to graphs, and changing them in a graph or in an executable graph.
#include "frontend/host/cudart/call.h"
#include "frontend/host/cudart/conversions.h"
#include "frontend/host/cudart/nodes.h"

using namespace warpsim;
using namespace warpsim::cudart;
using namespace warpsim::host;

namespace {

Maker kernel_node(const cudaKernelNodeParams* parameters) {
  return [=](Context& context) { return launch_of(context, pointee(parameters)); };
}

Maker copy_node(const cudaMemcpy3DParms* parameters) {
  return [=](Context& context) { return copy_of(context, pointee(parameters)); };
}

Maker copy_node(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return [=](Context&) { return copy_of(to, from, bytes, kind); };
}

Maker to_symbol_node(const void* symbol, const void* from, size_t bytes, size_t offset, cudaMemcpyKind kind) {
  return [=](Context& context) { return copy_to_symbol(context, symbol, from, bytes, offset, kind); };
}

Maker from_symbol_node(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind) {
  return [=](Context& context) { return copy_from_symbol(context, to, symbol, bytes, offset, kind); };
}

Maker fill_node(const cudaMemsetParams* parameters) {
  return [=](Context&) { return fill_of(pointee(parameters)); };
}

Maker host_node(const cudaHostNodeParams* parameters) {
  return [=](Context&) { return HostCall{pointee(parameters).fn, parameters->userData}; };
}

Maker child_node(cudaGraph_t child) {
  return [=](Context& context) { return ChildGraph{clone(context.objects(), context.objects().get<Graph>(child))}; };
}

template <class Kind>
Maker event_node(cudaEvent_t event) {
  return [=](Context& context) { return Kind{context.objects().share<Event>(event)}; };
}

Maker any_node(cudaGraphNodeParams* parameters) {
  return [=](Context& context) { return operation_of(context, pointee(parameters)); };
}

Maker just(const Operation& operation) {
  return [=](Context&) { return operation; };
}

}  // namespace

cudaError_t cudaGraphAddNode_v2(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                const cudaGraphEdgeData* edges, size_t count, cudaGraphNodeParams* parameters) {
  const auto make = [&](Context& context) {
    refuse_special_edges(edges, count);
    return operation_of(context, pointee(parameters));
  };
  return add_to_graph(node, graph, dependencies, count, make, "cudaGraphAddNode");
}

cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t node, cudaGraphNodeParams* parameters) {
  return set_in_graph(node, any_node(parameters));
}

cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                       cudaGraphNodeParams* parameters) {
  return set_in_executable(executable, node, any_node(parameters));
}

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                   size_t count, const cudaKernelNodeParams* parameters) {
  return add_to_graph(node, graph, dependencies, count, kernel_node(parameters));
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node, const cudaKernelNodeParams* parameters) {
  return set_in_graph(node, kernel_node(parameters));
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaKernelNodeParams* parameters) {
  return set_in_executable(executable, node, kernel_node(parameters));
}

cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                   size_t count, const cudaMemcpy3DParms* parameters) {
  return add_to_graph(node, graph, dependencies, count, copy_node(parameters));
}

cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node, const cudaMemcpy3DParms* parameters) {
  return set_in_graph(node, copy_node(parameters));
}

cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaMemcpy3DParms* parameters) {
  return set_in_executable(executable, node, copy_node(parameters));
}

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                     size_t count, void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return add_to_graph(node, graph, dependencies, count, copy_node(to, from, bytes, kind));
}

cudaError_t cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void* to, const void* from, size_t bytes,
                                           cudaMemcpyKind kind) {
  return set_in_graph(node, copy_node(to, from, bytes, kind));
}

cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t executable, cudaGraphNode_t node, void* to,
                                               const void* from, size_t bytes, cudaMemcpyKind kind) {
  return set_in_executable(executable, node, copy_node(to, from, bytes, kind));
}

cudaError_t cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t* node, cudaGraph_t graph,
                                           const cudaGraphNode_t* dependencies, size_t count, const void* symbol,
                                           const void* from, size_t bytes, size_t offset, cudaMemcpyKind kind) {
  return add_to_graph(node, graph, dependencies, count, to_symbol_node(symbol, from, bytes, offset, kind));
}

cudaError_t cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node, const void* symbol, const void* from,
                                                 size_t bytes, size_t offset, cudaMemcpyKind kind) {
  return set_in_graph(node, to_symbol_node(symbol, from, bytes, offset, kind));
}

cudaError_t cudaGraphExecMemcpyNodeSetParamsToSymbol(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                     const void* symbol, const void* from, size_t bytes, size_t offset,
                                                     cudaMemcpyKind kind) {
  return set_in_executable(executable, node, to_symbol_node(symbol, from, bytes, offset, kind));
}

cudaError_t cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t* node, cudaGraph_t graph,
                                             const cudaGraphNode_t* dependencies, size_t count, void* to,
                                             const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind) {
  return add_to_graph(node, graph, dependencies, count, from_symbol_node(to, symbol, bytes, offset, kind));
}

cudaError_t cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node, void* to, const void* symbol, size_t bytes,
                                                   size_t offset, cudaMemcpyKind kind) {
  return set_in_graph(node, from_symbol_node(to, symbol, bytes, offset, kind));
}

cudaError_t cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t executable, cudaGraphNode_t node, void* to,
                                                       const void* symbol, size_t bytes, size_t offset,
                                                       cudaMemcpyKind kind) {
  return set_in_executable(executable, node, from_symbol_node(to, symbol, bytes, offset, kind));
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                   size_t count, const cudaMemsetParams* parameters) {
  return add_to_graph(node, graph, dependencies, count, fill_node(parameters));
}

cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node, const cudaMemsetParams* parameters) {
  return set_in_graph(node, fill_node(parameters));
}

cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaMemsetParams* parameters) {
  return set_in_executable(executable, node, fill_node(parameters));
}

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                 size_t count, const cudaHostNodeParams* parameters) {
  return add_to_graph(node, graph, dependencies, count, host_node(parameters));
}

cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node, const cudaHostNodeParams* parameters) {
  return set_in_graph(node, host_node(parameters));
}

cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                           const cudaHostNodeParams* parameters) {
  return set_in_executable(executable, node, host_node(parameters));
}

cudaError_t cudaGraphAddEventRecordNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                        size_t count, cudaEvent_t event) {
  return add_to_graph(node, graph, dependencies, count, event_node<RecordEvent>(event));
}

cudaError_t cudaGraphEventRecordNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
  return set_in_graph(node, event_node<RecordEvent>(event));
}

cudaError_t cudaGraphExecEventRecordNodeSetEvent(cudaGraphExec_t executable, cudaGraphNode_t node, cudaEvent_t event) {
  return set_in_executable(executable, node, event_node<RecordEvent>(event));
}

cudaError_t cudaGraphAddEventWaitNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                      size_t count, cudaEvent_t event) {
  return add_to_graph(node, graph, dependencies, count, event_node<WaitForEvent>(event));
}

cudaError_t cudaGraphEventWaitNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
  return set_in_graph(node, event_node<WaitForEvent>(event));
}

cudaError_t cudaGraphExecEventWaitNodeSetEvent(cudaGraphExec_t executable, cudaGraphNode_t node, cudaEvent_t event) {
  return set_in_executable(executable, node, event_node<WaitForEvent>(event));
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                       size_t count, cudaGraph_t child) {
  return add_to_graph(node, graph, dependencies, count, child_node(child));
}

cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node, cudaGraph_t child) {
  return set_in_executable(executable, node, child_node(child));
}

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                  size_t count) {
  return add_to_graph(node, graph, dependencies, count, just({}));
}

cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                     size_t count, cudaMemAllocNodeParams* parameters) {
  return add_to_graph(node, graph, dependencies, count,
                      [&](Context& context) { return allocation_of(context, pointee(parameters)); });
}

cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                    size_t count, void* pointer) {
  return add_to_graph(node, graph, dependencies, count, just(Free{pointer}));
}
