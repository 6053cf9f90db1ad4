// Graphs as wholes: their shape, and their launches.
#include <fstream>
#include <iomanip>

#include "frontend/host/capture.h"
#include "frontend/host/cudart/call.h"
#include "frontend/host/cudart/conversions.h"
#include "frontend/host/cudart/nodes.h"
#include "frontend/host/executable.h"
#include "isa/symbols/names.h"

using namespace warpsim;
using namespace warpsim::cudart;
using namespace warpsim::host;

namespace {

Graph& graph_of(Context& context, cudaGraph_t graph) { return context.objects().get<Graph>(graph); }

/// With no room given, it tells how many there are. Otherwise it fills the room, with null after the last.
void list_nodes(const std::vector<Handle>& nodes, cudaGraphNode_t* room, cudaGraphEdgeData* edges, size_t* count) {
  const std::size_t places = room == nullptr ? 0 : pointee(count);
  for (std::size_t index = 0; index < places; ++index) {
    room[index] = handle_as<cudaGraphNode_t>(index < nodes.size() ? nodes[index] : nullptr);
    if (edges != nullptr) edges[index] = {};
  }
  pointee(count) = room == nullptr ? nodes.size() : std::min(places, nodes.size());
}

template <class Predicate>
std::vector<Handle> nodes_where(const Graph& graph, Predicate is_wanted) {
  std::vector<Handle> found;
  for (const auto& [handle, node] : graph.nodes) {
    if (is_wanted(node)) found.push_back(handle);
  }
  return found;
}

cudaError_t change_edges(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                         const cudaGraphEdgeData* edges, size_t count, decltype(add_edge) change, const char* name) {
  const auto work = [&](Context& context) {
    refuse_special_edges(edges, count);
    Graph& found = graph_of(context, graph);
    for (std::size_t index = 0; index < count; ++index)
      change(found, elements(from, count)[index], elements(to, count)[index]);
  };
  return api_call(work, name);
}

std::string dot_label(Context& context, const Node& node) {
  constexpr std::array names{"kernel", "memcpy", "memset", "host",     "graph", "empty", "wait",
                             "record", "",       "",       "allocate", "free",  "",      "conditional"};
  const auto* const launch = std::get_if<KernelLaunch>(&node.operation);
  if (launch == nullptr) return names.at(type_of(node.operation));
  return isa::function_name(context.process.registry.kernel(launch->function).name);
}

}  // namespace

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned flags) {
  return api_call([&](Context& context) {
    require_flags(flags, 0);
    pointee(graph) = handle_as<cudaGraph_t>(create_graph(context.objects())->handle);
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return api_call([&](Context& context) {
    const std::shared_ptr<Graph> found = context.objects().share<Graph>(graph);
    require(!found->is_nested, "that graph belongs to a node");
    require(std::ranges::count(context.process.captures, found, &Capture::graph) == 0, "that graph is being captured",
            Error::illegal_state);
    forget(context.objects(), *found);
  });
}

cudaError_t cudaGraphClone(cudaGraph_t* copy, cudaGraph_t graph) {
  return api_call([&](Context& context) {
    pointee(copy) = handle_as<cudaGraph_t>(clone(context.objects(), graph_of(context, graph))->handle);
  });
}

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t* copy, cudaGraphNode_t node, cudaGraph_t graph) {
  return api_call([&](Context& context) {
    const std::vector<Handle> found =
        nodes_where(graph_of(context, graph), [&](const Node& own) { return own.original == node; });
    require(node != nullptr && !found.empty(), "the graph has no copy of that node");
    pointee(copy) = handle_as<cudaGraphNode_t>(found.front());
  });
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node) {
  return api_call([&](Context& context) { remove_node(context.objects(), node); });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return api_call([&](Context& context) {
    list_nodes(nodes_where(graph_of(context, graph), [](const Node&) { return true; }), nodes, nullptr, count);
  });
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return api_call([&](Context& context) {
    list_nodes(nodes_where(graph_of(context, graph), [](const Node& node) { return node.dependencies.empty(); }), nodes,
               nullptr, count);
  });
}

cudaError_t cudaGraphGetEdges_v2(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                                 cudaGraphEdgeData* edges, size_t* count) {
  const auto work = [&](Context& context) {
    require((from == nullptr) == (to == nullptr), "there is room for only one end of the edges");
    std::vector<Handle> sources, targets;
    for (const auto& [handle, node] : graph_of(context, graph).nodes) {
      sources.insert(sources.end(), node.dependencies.begin(), node.dependencies.end());
      targets.resize(sources.size(), handle);
    }
    std::size_t room = pointee(count);
    list_nodes(sources, from, edges, &room);
    list_nodes(targets, to, nullptr, count);
  };
  return api_call(work, "cudaGraphGetEdges");
}

cudaError_t cudaGraphNodeGetDependencies_v2(cudaGraphNode_t node, cudaGraphNode_t* nodes, cudaGraphEdgeData* edges,
                                            size_t* count) {
  return api_call(
      [&](Context& context) { list_nodes(node_of(context.objects(), node).dependencies, nodes, edges, count); },
      "cudaGraphNodeGetDependencies");
}

cudaError_t cudaGraphNodeGetDependentNodes_v2(cudaGraphNode_t node, cudaGraphNode_t* nodes, cudaGraphEdgeData* edges,
                                              size_t* count) {
  const auto work = [&](Context& context) {
    const auto follows = [&](const Node& other) { return std::ranges::count(other.dependencies, Handle{node}) != 0; };
    list_nodes(nodes_where(*context.objects().get<NodeName>(node).graph, follows), nodes, edges, count);
  };
  return api_call(work, "cudaGraphNodeGetDependentNodes");
}

cudaError_t cudaGraphAddDependencies_v2(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                                        const cudaGraphEdgeData* edges, size_t count) {
  return change_edges(graph, from, to, edges, count, add_edge, "cudaGraphAddDependencies");
}

cudaError_t cudaGraphRemoveDependencies_v2(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                                           const cudaGraphEdgeData* edges, size_t count) {
  return change_edges(graph, from, to, edges, count, remove_edge, "cudaGraphRemoveDependencies");
}

cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char* path, unsigned /*flags*/) {
  return api_call([&](Context& context) {
    const Graph& found = graph_of(context, graph);
    std::ofstream file(&pointee(path));
    file << "digraph {\n";
    for (const auto& [handle, node] : found.nodes) {
      file << "  " << address_of(handle) << " [label=" << std::quoted(dot_label(context, node)) << "];\n";
      for (const Handle from : node.dependencies)
        file << "  " << address_of(from) << " -> " << address_of(handle) << ";\n";
    }
    require(static_cast<bool>(file << "}\n" << std::flush), "that file cannot be written");
  });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph, unsigned long long flags) {
  return api_call([&](Context& context) {
    require_flags(flags, cudaGraphInstantiateFlagAutoFreeOnLaunch | cudaGraphInstantiateFlagUpload |
                             cudaGraphInstantiateFlagDeviceLaunch | cudaGraphInstantiateFlagUseNodePriority);
    pointee(executable);
    const bool frees = (flags & cudaGraphInstantiateFlagAutoFreeOnLaunch) != 0;
    *executable = handle_as<cudaGraphExec_t>(instantiate(context.objects(), graph_of(context, graph), flags, frees));
  });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph, unsigned long long flags) {
  return cudaGraphInstantiateWithFlags(executable, graph, flags);
}

cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t* executable, cudaGraph_t graph,
                                           cudaGraphInstantiateParams* parameters) {
  if (parameters == nullptr) return api_call([&](Context&) { pointee(parameters); });
  const cudaError_t error = cudaGraphInstantiateWithFlags(executable, graph, parameters->flags);
  parameters->errNode_out = nullptr;
  parameters->result_out = error == cudaSuccess ? cudaGraphInstantiateSuccess : cudaGraphInstantiateError;
  return error;
}

cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t executable, unsigned long long* flags) {
  return api_call([&](Context& context) { pointee(flags) = context.objects().get<Executable>(executable).flags; });
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph, cudaGraphExecUpdateResultInfo* info) {
  return api_call([&](Context& context) {
    pointee(info) = {cudaGraphExecUpdateError};
    const std::optional<Mismatch> mismatch =
        update(*context.objects().get<Executable>(executable).graph, graph_of(context, graph));
    *info = {cudaGraphExecUpdateSuccess};
    if (!mismatch) return;
    *info = {static_cast<cudaGraphExecUpdateResult>(mismatch->kind), handle_as<cudaGraphNode_t>(mismatch->node)};
    throw CallFailure{Error::update_failure, "the graph's nodes or edges are not those of the executable graph"};
  });
}

cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t stream) {
  return api_call([&](Context& context) {
    context.objects().get<Executable>(executable);
    context.stream(stream);
  });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
  return api_call(
      [&](Context& context) { launch_graph(context, stream, context.objects().get<Executable>(executable)); });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
  return api_call([&](Context& context) { context.objects().remove<Executable>(executable); });
}
