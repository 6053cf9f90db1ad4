#pragma once

#include "frontend/host/graph.h"

namespace warpsim::host {

/// A graph that is ready to launch: a snapshot, whose nodes keep the handles of those that it was made from.
struct Executable {
  static constexpr const char* noun = "executable graph";
  static constexpr Error bad_handle = Error::invalid_value;

  /// A node of the graph, or of one within it.
  Node& node(Handle handle) const;

  std::shared_ptr<Graph> graph;
  std::uint64_t flags = 0;
  bool frees_before_launch = false;  ///< What its last launch left allocated.
};

Handle instantiate(Objects& objects, Graph& graph, std::uint64_t flags, bool frees_before_launch);
void launch_graph(Context& context, Handle stream, const Executable& executable);

/// Why an executable graph cannot take another's parameters. The numbers are CUDA's.
struct Mismatch {
  enum class Kind : std::uint8_t { topology = 2, node_type = 3, parameters = 5 };

  Kind kind;
  Handle node = nullptr;
};

/// Gives each node the operation of its counterpart, which is the one made in the same turn; or else changes nothing.
std::optional<Mismatch> update(Graph& snapshot, const Graph& source);

}  // namespace warpsim::host
