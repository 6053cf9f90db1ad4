// What depends on CUDART_VERSION. It is built once for libcudart.so.12 and once for libcudart.so.13, and calls the
// functions that serve both.
#include <cuda_runtime_api.h>

#include "frontend/host/cudart/forward.h"
#include "frontend/host/cudart/properties.h"

namespace {

cudaStream_t per_thread(cudaStream_t stream) { return stream == nullptr ? cudaStreamPerThread : stream; }

}  // namespace

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  warpsim::cudart::DeviceFacts facts;
  const cudaError_t error = __warpsimGetDeviceFacts(properties == nullptr ? nullptr : &facts, device);
  if (error == cudaSuccess) *properties = warpsim::cudart::device_properties(facts);
  return error;
}

cudaError_t cudaRuntimeGetVersion(int* version) {
  if (version == nullptr) return cudaErrorInvalidValue;
  *version = CUDART_VERSION;
  return cudaSuccess;
}

cudaError_t cudaDriverGetVersion(int* version) { return cudaRuntimeGetVersion(version); }

#if CUDART_VERSION >= 13000

WARPSIM_FORWARD(cudaMemPrefetchAsync, cudaMemPrefetchAsync_v2, 5, )
WARPSIM_FORWARD(cudaMemAdvise, cudaMemAdvise_v2, 4, )
WARPSIM_FORWARD(cudaStreamGetCaptureInfo, cudaStreamGetCaptureInfo_v3, 7, )
WARPSIM_FORWARD(cudaGraphAddDependencies, cudaGraphAddDependencies_v2, 5, )
WARPSIM_FORWARD(cudaGraphRemoveDependencies, cudaGraphRemoveDependencies_v2, 5, )
WARPSIM_FORWARD(cudaGraphGetEdges, cudaGraphGetEdges_v2, 5, )
WARPSIM_FORWARD(cudaGraphNodeGetDependencies, cudaGraphNodeGetDependencies_v2, 4, )
WARPSIM_FORWARD(cudaGraphNodeGetDependentNodes, cudaGraphNodeGetDependentNodes_v2, 4, )
WARPSIM_FORWARD(cudaGraphAddNode, cudaGraphAddNode_v2, 6, )
WARPSIM_FORWARD(cudaStreamUpdateCaptureDependencies, cudaStreamUpdateCaptureDependencies_v2, 5, )
WARPSIM_FORWARD(cudaMemPrefetchAsync_ptsz, cudaMemPrefetchAsync_v2, 5, argument4 = per_thread(argument4))
WARPSIM_FORWARD(cudaStreamGetCaptureInfo_ptsz, cudaStreamGetCaptureInfo_v3, 7, argument0 = per_thread(argument0))
WARPSIM_FORWARD(cudaStreamUpdateCaptureDependencies_ptsz, cudaStreamUpdateCaptureDependencies_v2, 5,
                argument0 = per_thread(argument0))

#else

cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, int device, cudaStream_t stream) {
  return cudaMemPrefetchAsync_v2(pointer, bytes, warpsim::cudart::location_of(device), 0, stream);
}

cudaError_t cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise advice, int device) {
  return cudaMemAdvise_v2(pointer, bytes, advice, warpsim::cudart::location_of(device));
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                                     size_t count) {
  return cudaGraphAddDependencies_v2(graph, from, to, nullptr, count);
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                                        size_t count) {
  return cudaGraphRemoveDependencies_v2(graph, from, to, nullptr, count);
}

cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to, size_t* count) {
  return cudaGraphGetEdges_v2(graph, from, to, nullptr, count);
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* nodes, size_t* count) {
  return cudaGraphNodeGetDependencies_v2(node, nodes, nullptr, count);
}

cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t* nodes, size_t* count) {
  return cudaGraphNodeGetDependentNodes_v2(node, nodes, nullptr, count);
}

cudaError_t cudaGraphAddNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                             size_t count, cudaGraphNodeParams* parameters) {
  return cudaGraphAddNode_v2(node, graph, dependencies, nullptr, count, parameters);
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t* dependencies, size_t count,
                                                unsigned flags) {
  return cudaStreamUpdateCaptureDependencies_v2(stream, dependencies, nullptr, count, flags);
}

WARPSIM_FORWARD(cudaMemPrefetchAsync_ptsz, cudaMemPrefetchAsync, 4, argument3 = per_thread(argument3))
WARPSIM_FORWARD(cudaStreamUpdateCaptureDependencies_ptsz, cudaStreamUpdateCaptureDependencies, 4,
                argument0 = per_thread(argument0))

#endif
