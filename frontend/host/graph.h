#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "frontend/host/context.h"
#include "frontend/host/operation.h"

namespace warpsim::host {

struct Node {
  Context* context;
  Operation operation;
  CallStack stack;  ///< The calls that made it.
  std::vector<Handle> dependencies{};
  Handle original = nullptr;  ///< In a clone: the node that it is a copy of.
  bool is_enabled = true;
  std::map<int, std::array<char, 64>> attributes{};  ///< They only tune the speed, and are kept to be asked for.
  std::vector<void*> argument_pointers{};            ///< For the program to read.
};

/// A value that a kernel sets and a conditional node reads.
struct Condition {
  static constexpr const char* noun = "conditional handle";
  static constexpr Error bad_handle = Error::invalid_value;

  std::optional<unsigned> at_launch;  ///< What each launch of the graph sets it to.
  unsigned value = 0;
  bool has_node = false;
};

/// An object of the program's, whose destructor runs when the last reference goes.
struct UserObject {
  static constexpr const char* noun = "user object";
  static constexpr Error bad_handle = Error::invalid_value;

  void retain(unsigned count);
  /// Returns the object, which so lives on for a graph to take.
  std::shared_ptr<void> release(unsigned count);

  std::shared_ptr<void> held;  ///< While the program has references. Graphs hold theirs by copies of it.
  std::uint64_t references;
  std::weak_ptr<void> known = held;
};

struct Graph {
  static constexpr const char* noun = "graph";
  static constexpr Error bad_handle = Error::invalid_value;

  /// Throws CallFailure for a node of another graph.
  Node& node(Handle node_handle);
  /// Whether it or a graph within it has such a node.
  template <class Kind>
  bool has() const;

  Handle handle = nullptr;
  bool is_nested = false;
  std::map<Handle, Node> nodes{};  ///< In the order in which they were made.
  std::vector<Handle> conditions{};
  std::multimap<Handle, std::shared_ptr<void>> user_objects{};
  std::vector<Handle> order{};  ///< Of a snapshot: each node comes after those that it depends on.
  Clock last_launch{};          ///< Of a snapshot.
  /// The executable graph of one that may have only one.
  Handle only_executable = nullptr;
};

/// What a node's handle stands for.
struct NodeName {
  static constexpr const char* noun = "graph node";
  static constexpr Error bad_handle = Error::invalid_value;

  Graph* graph;
};

/// The graphs that a node holds.
std::span<std::shared_ptr<Graph>> graphs_in(Operation& operation);
std::span<const std::shared_ptr<Graph>> graphs_in(const Operation& operation);

template <class Kind>
bool Graph::has() const {
  return std::ranges::any_of(nodes, [](const auto& entry) {
    const Operation& operation = entry.second.operation;
    return std::holds_alternative<Kind>(operation) ||
           std::ranges::any_of(graphs_in(operation), [](const auto& inner) { return inner->template has<Kind>(); });
  });
}

/// CUDA does not copy a graph with memory nodes or conditional nodes.
bool is_unique(const Graph& graph);

std::shared_ptr<Graph> create_graph(Objects& objects);
/// A copy with handles of its own.
std::shared_ptr<Graph> clone(Objects& objects, const Graph& graph);
/// Takes back the handles of a graph and of all in it.
void forget(Objects& objects, Graph& graph);

/// Throws CallFailure if the operation could not be carried out.
void check(Context& context, const Operation& operation);
Handle add_node(Context& context, Graph& graph, std::span<const Handle> dependencies, Operation operation,
                const CallStack& stack = current_call_stack());
void remove_node(Objects& objects, Handle node);
Node& node_of(Objects& objects, Handle node);
void add_edge(Graph& graph, Handle from, Handle to);
void remove_edge(Graph& graph, Handle from, Handle to);
/// The nodes themselves, and all that they depend on.
std::set<Handle> ancestors_of(const Graph& graph, std::vector<Handle> nodes);

}  // namespace warpsim::host
