#include "isa/analysis/graph.h"

#include <algorithm>
#include <utility>

namespace warpsim::isa {
namespace {

// Iterative, because a graph may be deeper than the C++ stack.
void append_post_order(const Graph& graph, std::uint32_t root, std::vector<bool>& seen,
                       std::vector<std::uint32_t>& order) {
  if (seen[root]) return;
  seen[root] = true;
  std::vector<std::pair<std::uint32_t, std::size_t>> path{{root, 0}};
  while (!path.empty()) {
    auto& [node, edge] = path.back();
    if (edge == graph[node].size()) {
      order.push_back(node);
      path.pop_back();
    } else if (const std::uint32_t next = graph[node][edge++]; !seen[next]) {
      seen[next] = true;
      path.emplace_back(next, 0);
    }
  }
}

}  // namespace

Graph reversed(const Graph& graph) {
  Graph result(graph.size());
  for (std::uint32_t node = 0; node < graph.size(); ++node) {
    for (const std::uint32_t next : graph[node]) result[next].push_back(node);
  }
  return result;
}

std::vector<std::uint32_t> post_order(const Graph& graph, std::uint32_t root) {
  std::vector<bool> seen(graph.size());
  std::vector<std::uint32_t> order;
  append_post_order(graph, root, seen, order);
  return order;
}

// The iteration of Cooper, Harvey and Kennedy, which needs no reducible graph.
std::vector<std::optional<std::uint32_t>> immediate_dominators(const Graph& graph, std::uint32_t root) {
  const std::vector<std::uint32_t> order = post_order(graph, root);
  const Graph predecessors = reversed(graph);
  constexpr std::uint32_t unknown = ~std::uint32_t{0};
  std::vector<std::uint32_t> rank(graph.size()), parent(graph.size(), unknown);
  for (std::uint32_t index = 0; index < order.size(); ++index) rank[order[index]] = index;
  parent[root] = root;

  const auto common_ancestor = [&](std::uint32_t a, std::uint32_t b) {
    while (a != b) {
      std::uint32_t& deeper = rank[a] < rank[b] ? a : b;
      deeper = parent[deeper];
    }
    return a;
  };
  for (bool changed = true; changed;) {
    changed = false;
    for (auto node = order.rbegin() + 1; node != order.rend(); ++node) {
      std::uint32_t dominator = unknown;
      // The last predecessors are usually the deepest, so that each step of the walk is short.
      for (auto from = predecessors[*node].rbegin(); from != predecessors[*node].rend(); ++from) {
        if (parent[*from] != unknown) dominator = dominator == unknown ? *from : common_ancestor(dominator, *from);
      }
      changed |= std::exchange(parent[*node], dominator) != dominator;
    }
  }

  std::vector<std::optional<std::uint32_t>> dominators(graph.size());
  for (const std::uint32_t node : order) {
    if (node != root) dominators[node] = parent[node];
  }
  return dominators;
}

std::vector<std::optional<std::uint32_t>> cycles(const Graph& graph) {
  std::vector<bool> seen(graph.size());
  std::vector<std::uint32_t> order;
  for (std::uint32_t node = 0; node < graph.size(); ++node) append_post_order(graph, node, seen, order);

  const Graph backwards = reversed(graph);
  std::vector<std::optional<std::uint32_t>> cycle_of(graph.size());
  seen.assign(graph.size(), false);
  std::vector<std::uint32_t> members;
  for (auto root = order.rbegin(); root != order.rend(); ++root) {
    members.clear();
    append_post_order(backwards, *root, seen, members);
    if (members.size() == 1 && std::ranges::count(graph[*root], *root) == 0) continue;
    for (const std::uint32_t member : members) cycle_of[member] = *root;
  }
  return cycle_of;
}

}  // namespace warpsim::isa
