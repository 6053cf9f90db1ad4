#include "isa/analysis/graph.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace warpsim::isa {
namespace {

/// A depth-first search of what is not `seen` yet. Iterative, because a graph may be deeper than the C++ stack.
template <class Enter, class Leave>
void search(const Graph& graph, std::uint32_t root, std::vector<bool>& seen, Enter&& enter, Leave&& leave) {
  if (seen[root]) return;
  seen[root] = true;
  boost::container::small_vector<std::pair<std::uint32_t, std::uint32_t>, 8> path{{root, 0}};
  while (!path.empty()) {
    auto& [node, edge] = path.back();
    if (edge == graph[node].size()) {
      leave(node);
      path.pop_back();
    } else if (const std::uint32_t next = graph[node][edge++]; !seen[next]) {
      seen[next] = true;
      enter(next, node);
      path.emplace_back(next, 0);
    }
  }
}

void append_post_order(const Graph& graph, std::uint32_t root, std::vector<bool>& seen,
                       std::vector<std::uint32_t>& order) {
  search(
      graph, root, seen, [](std::uint32_t, std::uint32_t) {}, [&](std::uint32_t node) { order.push_back(node); });
}

/// The method of Lengauer and Tarjan, with path compression. Nodes are numbered as a depth-first search meets them.
class DominatorSearch {
 public:
  /// Node 0 is the root.
  explicit DominatorSearch(std::vector<std::uint32_t> parents)
      : parent_(std::move(parents)), ancestor_(parent_), semi_(parent_.size()), linked_from_(parent_.size()) {
    std::iota(semi_.begin(), semi_.end(), 0);
    best_ = semi_;
  }

  std::vector<std::uint32_t> run(const Graph& predecessors) {
    std::vector<std::uint32_t> dominator(parent_.size()), first_waiting(parent_.size()), next_waiting(parent_.size());
    for (std::uint32_t node = parent_.size() - 1; node > 0; --node) {
      for (const std::uint32_t from : predecessors[node]) semi_[node] = std::min(semi_[node], semi_[least_above(from)]);
      next_waiting[node] = std::exchange(first_waiting[semi_[node]], node);
      linked_from_ = node;
      for (std::uint32_t below = std::exchange(first_waiting[parent_[node]], 0); below != 0;
           below = next_waiting[below]) {
        const std::uint32_t least = least_above(below);
        dominator[below] = semi_[least] < semi_[below] ? least : parent_[node];
      }
    }
    for (std::uint32_t node = 1; node < dominator.size(); ++node) {
      if (dominator[node] != semi_[node]) dominator[node] = dominator[dominator[node]];
    }
    return dominator;
  }

 private:
  /// Of the node and its linked ancestors, the one with the least semidominator.
  std::uint32_t least_above(std::uint32_t node) {
    if (node < linked_from_) return node;
    for (std::uint32_t at = node; ancestor_[at] >= linked_from_; at = ancestor_[at]) path_.push_back(at);
    for (; !path_.empty(); path_.pop_back()) {
      const std::uint32_t at = path_.back(), above = ancestor_[at];
      if (semi_[best_[above]] < semi_[best_[at]]) best_[at] = best_[above];
      ancestor_[at] = ancestor_[above];
    }
    return best_[node];
  }

  std::vector<std::uint32_t> parent_, ancestor_, semi_, best_, path_;
  std::uint32_t linked_from_;
};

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

std::vector<std::optional<std::uint32_t>> immediate_dominators(const Graph& graph, std::uint32_t root) {
  std::vector<bool> seen(graph.size());
  std::vector<std::uint32_t> nodes{root}, parents{0}, number(graph.size());
  const auto enter = [&](std::uint32_t node, std::uint32_t parent) {
    number[node] = nodes.size();
    nodes.push_back(node);
    parents.push_back(number[parent]);
  };
  search(graph, root, seen, enter, [](std::uint32_t) {});
  Graph predecessors(nodes.size());
  for (const std::uint32_t node : nodes) {
    for (const std::uint32_t next : graph[node]) predecessors[number[next]].push_back(number[node]);
  }

  const std::vector<std::uint32_t> found = DominatorSearch(std::move(parents)).run(predecessors);
  std::vector<std::optional<std::uint32_t>> dominators(graph.size());
  for (std::size_t index = 1; index < nodes.size(); ++index) dominators[nodes[index]] = nodes[found[index]];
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
