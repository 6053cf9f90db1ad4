// Capturing streams into graphs.
#include <utility>

#include "frontend/host/capture.h"
#include "frontend/host/cudart/call.h"
#include "frontend/host/cudart/conversions.h"

using namespace warpsim;
using namespace warpsim::cudart;
using namespace warpsim::host;

namespace {

CaptureMode mode_of(cudaStreamCaptureMode mode) {
  require(static_cast<unsigned>(mode) <= cudaStreamCaptureModeRelaxed, "there is no such mode");
  return static_cast<CaptureMode>(mode);
}

cudaStreamCaptureStatus status_of(const Stream& stream) {
  require(capture_in_way_of(stream) == nullptr, "a blocking stream is being captured", Error::capture_implicit);
  if (!stream.capture) return cudaStreamCaptureStatusNone;
  return stream.capture->is_valid ? cudaStreamCaptureStatusActive : cudaStreamCaptureStatusInvalidated;
}

}  // namespace

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return api_call([&](Context& context) { begin_capture(context.stream(stream), mode_of(mode)); });
}

cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                          const cudaGraphEdgeData* edges, size_t count, cudaStreamCaptureMode mode) {
  return api_call([&](Context& context) {
    refuse_special_edges(edges, count);
    begin_capture(context.stream(stream), mode_of(mode), context.objects().share<Graph>(graph),
                  handles_of(dependencies, count));
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  return api_call([&](Context& context) {
    give_if_wanted(graph, nullptr);
    give_if_wanted(graph, handle_as<cudaGraph_t>(end_capture(context.stream(stream))));
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return api_call([&](Context& context) { pointee(status) = status_of(context.stream(stream)); });
}

cudaError_t cudaStreamGetCaptureInfo_v3(cudaStream_t stream, cudaStreamCaptureStatus* status, unsigned long long* id,
                                        cudaGraph_t* graph, const cudaGraphNode_t** dependencies,
                                        const cudaGraphEdgeData** edges, size_t* count) {
  const auto work = [&](Context& context) {
    const Stream& found = context.stream(stream);
    if ((pointee(status) = status_of(found)) != cudaStreamCaptureStatusActive) return;
    static std::vector<cudaGraphEdgeData> plain_edges;
    if (plain_edges.size() < found.tails.size()) plain_edges.resize(found.tails.size());
    give_if_wanted(id, found.capture->number);
    give_if_wanted(graph, handle_as<cudaGraph_t>(found.capture->graph->handle));
    give_if_wanted(dependencies, handle_as<cudaGraphNode_t*>(found.tails.data()));
    give_if_wanted(edges, plain_edges.data());
    give_if_wanted(count, found.tails.size());
  };
  return api_call(work, "cudaStreamGetCaptureInfo");
}

cudaError_t cudaStreamGetCaptureInfo_v2(cudaStream_t stream, cudaStreamCaptureStatus* status, unsigned long long* id,
                                        cudaGraph_t* graph, const cudaGraphNode_t** dependencies, size_t* count) {
  return cudaStreamGetCaptureInfo_v3(stream, status, id, graph, dependencies, nullptr, count);
}

cudaError_t cudaStreamUpdateCaptureDependencies_v2(cudaStream_t stream, cudaGraphNode_t* dependencies,
                                                   const cudaGraphEdgeData* edges, size_t count, unsigned flags) {
  const auto work = [&](Context& context) {
    Stream& found = context.stream(stream);
    require_flags(flags, cudaStreamSetCaptureDependencies);
    require(found.capture != nullptr, "that stream is not being captured", Error::illegal_state);
    refuse_special_edges(edges, count);
    const std::vector<Handle> nodes = handles_of(dependencies, count);
    if (flags == cudaStreamSetCaptureDependencies) found.tails.clear();
    add_tails(found, nodes);
  };
  return api_call(work, "cudaStreamUpdateCaptureDependencies");
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  return api_query([&](Process& process) {
    const CaptureMode wanted = mode_of(pointee(mode));
    *mode = static_cast<cudaStreamCaptureMode>(std::exchange(process.this_thread().capture_mode, wanted));
  });
}
