#include "frontend/host/graph.h"

#include <algorithm>

#include "frontend/host/launch.h"

namespace warpsim::host {

void UserObject::retain(unsigned count) {
  require(!known.expired(), "that user object has been destroyed");
  held = known.lock();
  references += count;
}

std::shared_ptr<void> UserObject::release(unsigned count) {
  require(count <= references, "the program does not have that many references");
  references -= count;
  return references == 0 ? std::move(held) : held;
}

Node& Graph::node(Handle node_handle) {
  const auto at = nodes.find(node_handle);
  require(at != nodes.end(), "that node is not in the graph");
  return at->second;
}

std::span<std::shared_ptr<Graph>> graphs_in(Operation& operation) {
  if (auto* const child = std::get_if<ChildGraph>(&operation)) return {&child->graph, 1};
  if (auto* const conditional = std::get_if<Conditional>(&operation)) return conditional->bodies;
  return {};
}

std::span<const std::shared_ptr<Graph>> graphs_in(const Operation& operation) {
  return graphs_in(const_cast<Operation&>(operation));
}

bool is_unique(const Graph& graph) { return graph.has<Allocate>() || graph.has<Free>() || graph.has<Conditional>(); }

std::shared_ptr<Graph> create_graph(Objects& objects) {
  auto graph = std::make_shared<Graph>();
  graph->handle = objects.add_shared(graph);
  return graph;
}

std::shared_ptr<Graph> clone(Objects& objects, const Graph& graph) {
  require(!is_unique(graph), "a graph with memory nodes or conditional nodes cannot be copied", Error::not_supported);
  std::shared_ptr<Graph> copy = create_graph(objects);
  copy->user_objects = graph.user_objects;
  std::map<Handle, Handle> copies;
  for (const auto& [handle, node] : graph.nodes) copies[handle] = objects.add(NodeName{copy.get()});
  for (const auto& [handle, original] : graph.nodes) {
    Node& node = copy->nodes.emplace(copies[handle], original).first->second;
    node.original = handle;
    for (Handle& dependency : node.dependencies) dependency = copies[dependency];
    for (std::shared_ptr<Graph>& inner : graphs_in(node.operation)) (inner = clone(objects, *inner))->is_nested = true;
  }
  return copy;
}

void forget(Objects& objects, Graph& graph) {
  for (const auto& [handle, node] : graph.nodes) {
    for (const std::shared_ptr<Graph>& inner : graphs_in(node.operation)) forget(objects, *inner);
    objects.remove<NodeName>(handle);
  }
  objects.remove<Graph>(graph.handle);
}

void check(Context& context, const Operation& operation) {
  std::visit(Overloaded{[&](const KernelLaunch& launch) { check_launch(context, launch); },
                        [&](const Copy& copy) { context.memory().check(copy); },
                        [&](const Fill& fill) { context.memory().check(fill); },
                        [](const HostCall& call) { require(call.function != nullptr, "the function is null"); },
                        [&](const Free& free) {
                          const Block* const block = context.memory().block_at(free.start);
                          require(block != nullptr && block->is_graphs && block->start == address_of(free.start),
                                  "a graph can free only what a graph has allocated");
                        },
                        [](const auto&) {}},
             operation);
}

Handle add_node(Context& context, Graph& graph, std::span<const Handle> dependencies, Operation operation,
                const CallStack& stack) {
  check(context, operation);
  for (const Handle dependency : dependencies) graph.node(dependency);
  require(std::set(dependencies.begin(), dependencies.end()).size() == dependencies.size(),
          "a dependency is given twice");
  for (const std::shared_ptr<Graph>& inner : graphs_in(operation)) inner->is_nested = true;
  const Handle handle = context.objects().add(NodeName{&graph});
  graph.nodes.emplace(handle, Node{&context, std::move(operation), stack, {dependencies.begin(), dependencies.end()}});
  return handle;
}

void remove_node(Objects& objects, Handle node) {
  Graph& graph = *objects.get<NodeName>(node).graph;
  require(!graph.has<Allocate>() && !graph.has<Free>(), "a graph with memory nodes cannot lose a node",
          Error::not_supported);
  for (const std::shared_ptr<Graph>& inner : graphs_in(graph.node(node).operation)) forget(objects, *inner);
  graph.nodes.erase(node);
  for (auto& [handle, other] : graph.nodes) std::erase(other.dependencies, node);
  objects.remove<NodeName>(node);
}

Node& node_of(Objects& objects, Handle node) { return objects.get<NodeName>(node).graph->node(node); }

void add_edge(Graph& graph, Handle from, Handle to) {
  graph.node(from);
  std::vector<Handle>& dependencies = graph.node(to).dependencies;
  require(from != to && std::ranges::find(dependencies, from) == dependencies.end(),
          "that edge is there already, or joins a node to itself");
  dependencies.push_back(from);
}

void remove_edge(Graph& graph, Handle from, Handle to) {
  require(std::erase(graph.node(to).dependencies, from) != 0, "there is no such edge");
}

std::set<Handle> ancestors_of(const Graph& graph, std::vector<Handle> nodes) {
  std::set<Handle> found;
  while (!nodes.empty()) {
    const auto node = graph.nodes.find(nodes.back());
    nodes.pop_back();
    if (node == graph.nodes.end() || !found.insert(node->first).second) continue;
    nodes.insert(nodes.end(), node->second.dependencies.begin(), node->second.dependencies.end());
  }
  return found;
}

}  // namespace warpsim::host
