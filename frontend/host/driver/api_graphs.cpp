// The functions for graphs whose arguments are not those of the runtime's.
#include "frontend/host/cudart/conversions.h"
#include "frontend/host/cudart/nodes.h"
#include "frontend/host/driver/call.h"
#include "frontend/host/driver/copies.h"

using namespace warpsim;
using namespace warpsim::driver;
using namespace warpsim::host;

namespace {

cudart::Maker driver_copy_node(const Copy3D* copy) {
  return [=](Context& context) { return copy_of(context, pointee(copy)); };
}

/// Only the parameters of a copy are laid out otherwise than the runtime's.
cudart::Maker driver_node(cudaGraphNodeParams* parameters) {
  return [=](Context& context) -> Operation {
    if (pointee(parameters).type != cudaGraphNodeTypeMemcpy) return cudart::operation_of(context, *parameters);
    return copy_of(context, reinterpret_cast<const Copy3D&>(parameters->memcpy.copyParams));
  };
}

}  // namespace

WARPSIM_EXPORT CUresult cuGraphAddNode_v2(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                          const cudaGraphEdgeData* edges, size_t count,
                                          cudaGraphNodeParams* parameters) {
  const AsDriver alias;
  return cudart::add_to_graph(node, graph, dependencies, count, [&](Context& context) {
    cudart::refuse_special_edges(edges, count);
    return driver_node(parameters)(context);
  });
}

WARPSIM_EXPORT CUresult cuGraphAddNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                       size_t count, cudaGraphNodeParams* parameters) {
  return cuGraphAddNode_v2(node, graph, dependencies, nullptr, count, parameters);
}

WARPSIM_EXPORT CUresult cuGraphNodeSetParams(cudaGraphNode_t node, cudaGraphNodeParams* parameters) {
  const AsDriver alias;
  return cudart::set_in_graph(node, driver_node(parameters));
}

WARPSIM_EXPORT CUresult cuGraphExecNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                 cudaGraphNodeParams* parameters) {
  const AsDriver alias;
  return cudart::set_in_executable(executable, node, driver_node(parameters));
}

WARPSIM_EXPORT CUresult cuGraphAddMemcpyNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                             const cudaGraphNode_t* dependencies, size_t count, const Copy3D* copy,
                                             CUcontext /*context*/) {
  const AsDriver alias;
  return cudart::add_to_graph(node, graph, dependencies, count, driver_copy_node(copy));
}

WARPSIM_EXPORT CUresult cuGraphMemcpyNodeSetParams(cudaGraphNode_t node, const Copy3D* copy) {
  const AsDriver alias;
  return cudart::set_in_graph(node, driver_copy_node(copy));
}

WARPSIM_EXPORT CUresult cuGraphExecMemcpyNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                       const Copy3D* copy, CUcontext /*context*/) {
  const AsDriver alias;
  return cudart::set_in_executable(executable, node, driver_copy_node(copy));
}

WARPSIM_EXPORT CUresult cuGraphConditionalHandleCreate(cudaGraphConditionalHandle* handle, cudaGraph_t graph,
                                                       CUcontext /*context*/, unsigned value, unsigned flags) {
  const AsDriver alias;
  return cudaGraphConditionalHandleCreate(handle, graph, value, flags);
}

// CUDA 12's forms, with no data on the edges.
WARPSIM_EXPORT CUresult cuGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                               const cudaGraphNode_t* to, size_t count) {
  const AsDriver alias;
  return cudaGraphAddDependencies_v2(graph, from, to, nullptr, count);
}

WARPSIM_EXPORT CUresult cuGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                                  const cudaGraphNode_t* to, size_t count) {
  const AsDriver alias;
  return cudaGraphRemoveDependencies_v2(graph, from, to, nullptr, count);
}

WARPSIM_EXPORT CUresult cuGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to, size_t* count) {
  const AsDriver alias;
  return cudaGraphGetEdges_v2(graph, from, to, nullptr, count);
}

WARPSIM_EXPORT CUresult cuGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* nodes, size_t* count) {
  const AsDriver alias;
  return cudaGraphNodeGetDependencies_v2(node, nodes, nullptr, count);
}

WARPSIM_EXPORT CUresult cuGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t* nodes, size_t* count) {
  const AsDriver alias;
  return cudaGraphNodeGetDependentNodes_v2(node, nodes, nullptr, count);
}

WARPSIM_EXPORT CUresult cuStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t* dependencies,
                                                          size_t count, unsigned flags) {
  const AsDriver alias;
  return cudaStreamUpdateCaptureDependencies_v2(stream, dependencies, nullptr, count, flags);
}

WARPSIM_PER_THREAD(cuStreamUpdateCaptureDependencies, _ptsz, 4)
