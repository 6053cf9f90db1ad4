#pragma once

#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <optional>
#include <vector>

namespace warpsim::isa {

/// The successors of each node.
using Graph = std::vector<boost::container::small_vector<std::uint32_t, 2>>;

Graph reversed(const Graph& graph);

/// The nodes that `root` reaches, each after its successors unless they close a cycle.
std::vector<std::uint32_t> post_order(const Graph& graph, std::uint32_t root);

/// None for `root` and for what it does not reach.
std::vector<std::optional<std::uint32_t>> immediate_dominators(const Graph& graph, std::uint32_t root);

/// Nodes that reach each other share a number. None for a node in no cycle.
std::vector<std::optional<std::uint32_t>> cycles(const Graph& graph);

}  // namespace warpsim::isa
