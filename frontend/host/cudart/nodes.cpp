#include "frontend/host/cudart/nodes.h"

#include "frontend/host/cudart/call.h"
#include "frontend/host/cudart/conversions.h"
#include "frontend/host/executable.h"
#include "frontend/host/pools.h"

#include <utility>

namespace warpsim::cudart {

using namespace host;

namespace {

ChildGraph child_of(Context& context, const cudaChildGraphNodeParams& parameters) {
  const std::shared_ptr<Graph> graph = context.objects().share<Graph>(parameters.graph);
  if (parameters.ownership == cudaGraphChildGraphOwnershipClone) return {clone(context.objects(), *graph)};
  require(!graph->is_nested, "that graph belongs to a node");
  return {graph};
}

Conditional conditional_of(Context& context, cudaConditionalNodeParams& parameters) {
  const auto& [handle, type, size, bodies] = parameters;
  Condition& condition = context.objects().get<Condition>(pointer_to(handle));
  require(!condition.has_node, "that conditional handle has a node already");
  require(static_cast<unsigned>(type) <= cudaGraphCondTypeSwitch, "there is no such type of conditional");
  require(size >= 1 && (type == cudaGraphCondTypeSwitch || size <= (type == cudaGraphCondTypeIf ? 2U : 1U)),
          "that type of conditional cannot have that many bodies");
  condition.has_node = true;
  Conditional conditional{pointer_to(handle), static_cast<Conditional::Kind>(type)};
  while (conditional.bodies.size() < size)
    conditional.body_handles.push_back(conditional.bodies.emplace_back(create_graph(context.objects()))->handle);
  // The vector keeps its storage when it is moved into the node.
  parameters.phGraph_out = handle_as<cudaGraph_t*>(conditional.body_handles.data());
  return conditional;
}

Operation replacement_for(const Node& node, const Maker& make) {
  Operation operation = make(*node.context);
  require(type_of(operation) == type_of(node.operation), "the node is of another type");
  require(type_of(operation) < cudaGraphNodeTypeMemAlloc, "such a node cannot be changed", Error::not_supported);
  if (const auto* const old = std::get_if<KernelLaunch>(&node.operation)) {
    std::get<KernelLaunch>(operation).cooperative = old->cooperative;
    std::get<KernelLaunch>(operation).cluster = old->cluster;
  }
  check(*node.context, operation);
  return operation;
}

}  // namespace

cudaGraphNodeType type_of(const Operation& operation) {
  return std::visit(Overloaded{[](std::monostate) { return cudaGraphNodeTypeEmpty; },
                               [](const KernelLaunch&) { return cudaGraphNodeTypeKernel; },
                               [](const LibraryCall&) { return cudaGraphNodeTypeKernel; },
                               [](const Copy&) { return cudaGraphNodeTypeMemcpy; },
                               [](const Fill&) { return cudaGraphNodeTypeMemset; },
                               [](const HostCall&) { return cudaGraphNodeTypeHost; },
                               [](const RecordEvent&) { return cudaGraphNodeTypeEventRecord; },
                               [](const WaitForEvent&) { return cudaGraphNodeTypeWaitEvent; },
                               [](const Allocate&) { return cudaGraphNodeTypeMemAlloc; },
                               [](const Free&) { return cudaGraphNodeTypeMemFree; },
                               [](const ChildGraph&) { return cudaGraphNodeTypeGraph; },
                               [](const Conditional&) { return cudaGraphNodeTypeConditional; }},
                    operation);
}

Allocate allocation_of(Context& context, cudaMemAllocNodeParams& parameters) {
  require(parameters.poolProps.allocType == cudaMemAllocationTypePinned, "the type of allocation is not `Pinned`");
  const int device = device_at(context.process, parameters.poolProps.location);
  set_access(context.process, *context.process.gpu(device).graph_pool,
             elements(parameters.accessDescs, parameters.accessDescCount));
  Allocate allocate = reserve_for_graph(context, device, parameters.bytesize);
  parameters.dptr = allocate.start.get();
  return allocate;
}

Operation operation_of(Context& context, cudaGraphNodeParams& parameters) {
  // clang-format off
  switch (parameters.type) {
    case cudaGraphNodeTypeKernel: return launch_of(context, parameters.kernel);
    case cudaGraphNodeTypeMemcpy: return copy_of(context, parameters.memcpy.copyParams);
    case cudaGraphNodeTypeMemset: return fill_of(parameters.memset);
    case cudaGraphNodeTypeHost: return HostCall{parameters.host.fn, parameters.host.userData};
    case cudaGraphNodeTypeGraph: return child_of(context, parameters.graph);
    case cudaGraphNodeTypeEmpty: return {};
    case cudaGraphNodeTypeWaitEvent: return WaitForEvent{context.objects().share<Event>(parameters.eventWait.event)};
    case cudaGraphNodeTypeEventRecord: return RecordEvent{context.objects().share<Event>(parameters.eventRecord.event)};
    case cudaGraphNodeTypeMemAlloc: return allocation_of(context, parameters.alloc);
    case cudaGraphNodeTypeMemFree: return Free{parameters.free.dptr};
    case cudaGraphNodeTypeConditional: return conditional_of(context, parameters.conditional);
  }
  // clang-format on
  throw CallFailure{Error::invalid_value, "warpsim has no such type of node"};
}

cudaError_t add_to_graph(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies, size_t count,
                         const Maker& make, const char* name) {
  const auto work = [&](Context& context) {
    pointee(node);
    Graph& found = context.objects().get<Graph>(graph);
    *node = handle_as<cudaGraphNode_t>(add_node(context, found, handles_of(dependencies, count), make(context)));
  };
  return api_call(work, name);
}

cudaError_t set_in_graph(cudaGraphNode_t node, const Maker& make, const char* name) {
  const auto work = [&](Context& context) {
    Node& found = node_of(context.objects(), node);
    const Operation old = std::exchange(found.operation, replacement_for(found, make));
    for (const std::shared_ptr<Graph>& inner : graphs_in(old)) forget(context.objects(), *inner);
    for (const std::shared_ptr<Graph>& inner : graphs_in(found.operation)) inner->is_nested = true;
  };
  return api_call(work, name);
}

cudaError_t set_in_executable(cudaGraphExec_t executable, cudaGraphNode_t node, const Maker& make, const char* name) {
  const auto work = [&](Context& context) {
    Node& found = context.objects().get<Executable>(executable).node(node);
    Operation operation = replacement_for(found, make);
    const auto* const child = std::get_if<ChildGraph>(&operation);
    if (child == nullptr) return void(found.operation = std::move(operation));
    forget(context.objects(), *child->graph);
    require(!update(*std::get<ChildGraph>(found.operation).graph, *child->graph),
            "that graph's nodes or edges are not the child's");
  };
  return api_call(work, name);
}

}  // namespace warpsim::cudart
