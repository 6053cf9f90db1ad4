// Asking about a graph's nodes, and their settings.
#include "frontend/host/cudart/call.h"
#include "frontend/host/cudart/conversions.h"
#include "frontend/host/cudart/nodes.h"
#include "frontend/host/executable.h"

using namespace warpsim;
using namespace warpsim::cudart;
using namespace warpsim::host;

namespace {

template <class Kind>
Kind& operation_at(Context& context, cudaGraphNode_t node) {
  Kind* const operation = std::get_if<Kind>(&node_of(context.objects(), node).operation);
  require(operation != nullptr, "the node is of another type, or is a library's own kernel");
  return *operation;
}

Node& switchable_node(Context& context, cudaGraphExec_t executable, cudaGraphNode_t node) {
  Node& found = context.objects().get<Executable>(executable).node(node);
  require(type_of(found.operation) <= cudaGraphNodeTypeMemset, "only kernels, copies and fills can be disabled");
  return found;
}

}  // namespace

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* type) {
  return api_call([&](Context& context) { pointee(type) = type_of(node_of(context.objects(), node).operation); });
}

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, cudaKernelNodeParams* parameters) {
  return api_call([&](Context& context) {
    auto& [function, grid, block, shared_bytes, arguments, cooperative, cluster] =
        operation_at<KernelLaunch>(context, node);
    std::vector<void*>& pointers = node_of(context.objects(), node).argument_pointers;
    pointers.clear();
    for (std::vector<std::byte>& argument : arguments) pointers.push_back(argument.data());
    pointee(parameters) = {const_cast<void*>(function),
                           {grid.x, grid.y, grid.z},
                           {block.x, block.y, block.z},
                           static_cast<unsigned>(shared_bytes),
                           pointers.data()};
  });
}

cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, cudaMemcpy3DParms* parameters) {
  return api_call([&](Context& context) { pointee(parameters) = parameters_of(operation_at<Copy>(context, node)); });
}

cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, cudaMemsetParams* parameters) {
  return api_call([&](Context& context) { pointee(parameters) = parameters_of(operation_at<Fill>(context, node)); });
}

cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node, cudaHostNodeParams* parameters) {
  return api_call([&](Context& context) {
    const HostCall& call = operation_at<HostCall>(context, node);
    pointee(parameters) = {call.function, call.data};
  });
}

cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t* graph) {
  return api_call([&](Context& context) {
    pointee(graph) = handle_as<cudaGraph_t>(operation_at<ChildGraph>(context, node).graph->handle);
  });
}

cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event) {
  return api_call([&](Context& context) {
    pointee(event) = handle_as<cudaEvent_t>(operation_at<RecordEvent>(context, node).event->handle);
  });
}

cudaError_t cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event) {
  return api_call([&](Context& context) {
    pointee(event) = handle_as<cudaEvent_t>(operation_at<WaitForEvent>(context, node).event->handle);
  });
}

cudaError_t cudaGraphMemAllocNodeGetParams(cudaGraphNode_t node, cudaMemAllocNodeParams* parameters) {
  return api_call([&](Context& context) {
    void* const start = operation_at<Allocate>(context, node).start.get();
    const Block* const block = context.memory().block_at(start);
    require(block != nullptr, "the graph's memory went when its device was reset");
    pointee(parameters) = {
        .poolProps = {.allocType = cudaMemAllocationTypePinned, .location = {cudaMemLocationTypeDevice, block->device}},
        .bytesize = block->bytes,
        .dptr = start};
  });
}

cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t node, void* pointer) {
  return api_call(
      [&](Context& context) { pointee(static_cast<void**>(pointer)) = operation_at<Free>(context, node).start; });
}

cudaError_t cudaGraphKernelNodeGetAttribute(cudaGraphNode_t node, cudaLaunchAttributeID attribute,
                                            cudaLaunchAttributeValue* value) {
  return api_call([&](Context& context) {
    const KernelLaunch& launch = operation_at<KernelLaunch>(context, node);
    std::ranges::copy(node_of(context.objects(), node).attributes[attribute], pointee(value).pad);
    if (attribute == cudaLaunchAttributeCooperative) value->cooperative = launch.cooperative ? 1 : 0;
    if (attribute == cudaLaunchAttributeClusterDimension && launch.cluster)
      value->clusterDim = {launch.cluster->x, launch.cluster->y, launch.cluster->z};
  });
}

cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t node, cudaLaunchAttributeID attribute,
                                            const cudaLaunchAttributeValue* value) {
  return api_call([&](Context& context) {
    set_attributes(operation_at<KernelLaunch>(context, node),
                   std::array{cudaLaunchAttribute{attribute, pointee(value)}});
    std::ranges::copy(value->pad, node_of(context.objects(), node).attributes[attribute].begin());
  });
}

cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node, unsigned* is_enabled) {
  return api_call(
      [&](Context& context) { pointee(is_enabled) = switchable_node(context, executable, node).is_enabled ? 1 : 0; });
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node, unsigned is_enabled) {
  return api_call([&](Context& context) { switchable_node(context, executable, node).is_enabled = is_enabled != 0; });
}

cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle* handle, cudaGraph_t graph, unsigned value,
                                             unsigned flags) {
  return api_call([&](Context& context) {
    require_flags(flags, cudaGraphCondAssignDefault);
    pointee(handle);
    const Condition condition{flags != 0 ? std::optional(value) : std::nullopt};
    *handle = address_of(context.objects().get<Graph>(graph).conditions.emplace_back(context.objects().add(condition)));
  });
}
