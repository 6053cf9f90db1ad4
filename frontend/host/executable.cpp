#include "frontend/host/executable.h"

#include <algorithm>
#include <queue>

#include "frontend/host/process.h"

namespace warpsim::host {
namespace {

/// Kahn's algorithm. Of the nodes that are ready, the earliest made comes first.
std::vector<Handle> topological_order(const Graph& graph) {
  std::map<Handle, std::size_t> waiting;
  std::multimap<Handle, Handle> dependents;
  std::priority_queue<Handle, std::vector<Handle>, std::greater<>> ready;
  for (const auto& [handle, node] : graph.nodes) {
    waiting[handle] = node.dependencies.size();
    if (node.dependencies.empty()) ready.push(handle);
    for (const Handle dependency : node.dependencies) dependents.emplace(dependency, handle);
  }
  std::vector<Handle> order;
  while (!ready.empty()) {
    order.push_back(ready.top());
    ready.pop();
    for (auto [next, end] = dependents.equal_range(order.back()); next != end; ++next) {
      if (--waiting[next->second] == 0) ready.push(next->second);
    }
  }
  require(order.size() == graph.nodes.size(), "the graph has a cycle");
  return order;
}

std::shared_ptr<Graph> snapshot_of(const Graph& graph) {
  auto snapshot = std::make_shared<Graph>(graph);
  snapshot->order = topological_order(graph);
  for (auto& [handle, node] : snapshot->nodes) {
    for (std::shared_ptr<Graph>& inner : graphs_in(node.operation)) inner = snapshot_of(*inner);
  }
  return snapshot;
}

/// Calls `visit` for each node of a graph and of those within it.
template <class Visit>
void for_each_node(Graph& graph, const Visit& visit) {
  for (auto& [handle, node] : graph.nodes) {
    visit(handle, node);
    for (const std::shared_ptr<Graph>& inner : graphs_in(node.operation)) for_each_node(*inner, visit);
  }
}

/// A library's work is a kernel to the program.
std::size_t type_of(const Operation& operation) {
  return std::holds_alternative<LibraryCall>(operation) ? Operation(KernelLaunch()).index() : operation.index();
}

std::optional<Mismatch> compare(const Graph& ours, const Graph& theirs) {
  if (ours.nodes.size() != theirs.nodes.size()) return Mismatch{Mismatch::Kind::topology};
  std::map<Handle, Handle> counterparts;
  auto own = ours.nodes.begin();
  for (const auto& [handle, node] : theirs.nodes) counterparts[handle] = (own++)->first;
  for (const auto& [handle, node] : theirs.nodes) {
    const Node& other = ours.nodes.at(counterparts[handle]);
    if (!std::ranges::equal(node.dependencies, other.dependencies, {}, [&](Handle from) { return counterparts[from]; }))
      return Mismatch{Mismatch::Kind::topology, handle};
    if (type_of(node.operation) != type_of(other.operation)) return Mismatch{Mismatch::Kind::node_type, handle};
    const auto inner = graphs_in(node.operation), own_inner = graphs_in(other.operation);
    if (inner.size() != own_inner.size()) return Mismatch{Mismatch::Kind::parameters, handle};
    for (std::size_t index = 0; index < inner.size(); ++index) {
      if (auto mismatch = compare(*own_inner[index], *inner[index])) return mismatch;
    }
  }
  return std::nullopt;
}

void copy_operations(Graph& ours, const Graph& theirs) {
  ours.conditions = theirs.conditions;
  ours.user_objects = theirs.user_objects;
  auto own = ours.nodes.begin();
  for (const auto& [handle, source] : theirs.nodes) {
    Node& node = (own++)->second;
    Operation operation = source.operation;
    const auto inner = graphs_in(operation), own_inner = graphs_in(node.operation);
    for (std::size_t index = 0; index < inner.size(); ++index) {
      copy_operations(*own_inner[index], *inner[index]);
      inner[index] = own_inner[index];
    }
    node.operation = std::move(operation);
    node.stack = source.stack;
  }
}

}  // namespace

Node& Executable::node(Handle handle) const {
  if (const auto at = graph->nodes.find(handle); at != graph->nodes.end()) return at->second;
  Node* found = nullptr;
  for_each_node(*graph, [&](Handle own, Node& node) {
    if (own == handle || node.original == handle) found = &node;
  });
  require(found != nullptr && handle != nullptr, "the executable graph was not made from that node");
  return *found;
}

Handle instantiate(Objects& objects, Graph& graph, std::uint64_t flags, bool frees_before_launch) {
  require(objects.find<Executable>(graph.only_executable) == nullptr,
          "a graph with memory nodes or conditional nodes can have only one executable graph", Error::not_supported);
  for (const Handle condition : graph.conditions)
    require(objects.get<Condition>(condition).has_node, "a conditional handle of the graph has no node");
  const Handle handle = objects.add(Executable{snapshot_of(graph), flags, frees_before_launch});
  if (is_unique(graph)) graph.only_executable = handle;
  return handle;
}

void launch_graph(Context& context, Handle stream, const Executable& executable) {
  if (context.stream(stream).capture)
    return submit(context, stream, ChildGraph{clone(context.objects(), *executable.graph)});
  if (executable.frees_before_launch) {
    context.process.backlog.wait_for_all();
    for_each_node(*executable.graph, [&](Handle, const Node& node) {
      const auto* const allocate = std::get_if<Allocate>(&node.operation);
      const Block* const block = allocate == nullptr ? nullptr : context.memory().block_at(allocate->start.get());
      if (block != nullptr && !block->is_dormant) submit(context, stream, Free{allocate->start.get()});
    });
  }
  submit(context, stream, ChildGraph{executable.graph});
}

std::optional<Mismatch> update(Graph& snapshot, const Graph& source) {
  const std::optional<Mismatch> mismatch = compare(snapshot, source);
  if (!mismatch) copy_operations(snapshot, source);
  return mismatch;
}

}  // namespace warpsim::host
