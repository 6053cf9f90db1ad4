#include "isa/analysis/control_flow.h"

#include <algorithm>
#include <tuple>

#include "isa/analysis/graph.h"

namespace warpsim::isa {
namespace {

using Blocks = std::vector<BasicBlock>;

template <class Visit>
void for_each_target(const Instruction& instruction, Visit&& visit) {
  if (instruction.category() != Category::branch) return;
  for_each_leaf(instruction.operands.back(), [&](const Operand& label) { visit(label.index); });
}

bool ends_block(const Instruction& instruction) {
  return instruction.category() == Category::branch || instruction.category() == Category::leave;
}

void split_into_blocks(const Function& function, ControlFlowGraph& graph) {
  std::vector<bool> starts(function.body.size() + 1);
  starts[0] = true;
  for (std::size_t index = 0; index < function.body.size(); ++index) {
    for_each_target(function.body[index], [&](std::uint32_t target) { starts[target] = true; });
    if (ends_block(function.body[index])) starts[index + 1] = true;
  }
  graph.blocks.reserve(std::ranges::count(starts, true));
  for (std::uint32_t index = 0; index < function.body.size(); ++index) {
    if (starts[index]) graph.blocks.push_back({.begin = index});
    graph.blocks.back().end = index + 1;
    graph.block_of.push_back(graph.blocks.size() - 1);
  }
}

void connect(const Function& function, ControlFlowGraph& graph) {
  for (std::uint32_t index = 0; index < graph.blocks.size(); ++index) {
    BasicBlock& block = graph.blocks[index];
    const auto link = [&](std::uint32_t instruction) {
      std::vector<std::uint32_t>& sources = graph.blocks[graph.block_of[instruction]].predecessors;
      if (!sources.empty() && sources.back() == index) return;
      sources.push_back(index);
      block.successors.push_back(graph.block_of[instruction]);
    };
    const Instruction& last = function.body[block.end - 1];
    if ((last.guard || !ends_block(last)) && block.end < function.body.size()) link(block.end);
    for_each_target(last, link);
    block.exits = last.category() == Category::leave;
  }
}

void mark_bare_exits(const Function& function, Blocks& blocks) {
  const auto is_lone = [&](const BasicBlock& block) {
    const Instruction& first = function.body[block.begin];
    return ends_block(first) && !first.guard && !first.is(Op::brx_idx);
  };
  std::vector<std::uint32_t> pending;
  for (std::uint32_t index = 0; index < blocks.size(); ++index) {
    if (blocks[index].exits && is_lone(blocks[index])) pending.push_back(index);
  }
  while (!pending.empty()) {
    BasicBlock& block = blocks[pending.back()];
    pending.pop_back();
    block.only_exits = true;
    for (const std::uint32_t source : block.predecessors) {
      if (is_lone(blocks[source])) pending.push_back(source);
    }
  }
}

/// The graph with one more node, the exit. An endless loop leaves from its last block, so that it has post-dominators.
Graph with_exit(const Blocks& blocks) {
  const auto exit = static_cast<std::uint32_t>(blocks.size());
  Graph graph(exit + 1);
  std::vector<bool> cycle_leaves(exit);
  for (std::uint32_t index = 0; index < exit; ++index) {
    const BasicBlock& block = blocks[index];
    graph[index].assign(block.successors.begin(), block.successors.end());
    if (block.exits) graph[index].push_back(exit);
    const auto leaves = [&](std::uint32_t next) { return next == exit || blocks[next].cycle != block.cycle; };
    if (block.cycle && std::ranges::any_of(graph[index], leaves)) cycle_leaves[*block.cycle] = true;
  }
  for (std::uint32_t index = exit; index-- > 0;) {
    const std::optional<std::uint32_t> cycle = blocks[index].cycle;
    if (!cycle || cycle_leaves[*cycle]) continue;
    graph[index].push_back(exit);
    cycle_leaves[*cycle] = true;
  }
  return graph;
}

/// For each block that has one way in and leads only to blocks of its own and to the exit: their instructions.
std::vector<std::optional<std::uint32_t>> dead_end_sizes(const Blocks& blocks, const Graph& graph) {
  const auto dominators = immediate_dominators(graph, 0);
  std::vector<std::uint32_t> size(blocks.size());
  std::vector<bool> meets_others(blocks.size());
  for (const std::uint32_t index : post_order(graph, 0)) {
    if (index == blocks.size()) continue;
    size[index] += blocks[index].end - blocks[index].begin;
    if (dominators[index]) size[*dominators[index]] += size[index];
    for (const std::uint32_t next : blocks[index].successors) {
      if (blocks[next].only_exits) continue;
      for (std::optional<std::uint32_t> at = index; at && at != next && at != dominators[next]; at = dominators[*at]) {
        meets_others[*at] = true;
      }
    }
  }
  std::vector<std::optional<std::uint32_t>> sizes(blocks.size() + 1);
  sizes.back() = 0;
  for (std::size_t index = 0; index < blocks.size(); ++index) {
    if (blocks[index].only_exits) {
      sizes[index] = 0;
    } else if (blocks[index].predecessors.size() == 1 && !meets_others[index]) {
      sizes[index] = size[index];
    }
  }
  return sizes;
}

/// Removes the edges of early returns, the shortest first. A branch keeps one side, and a loop one way out.
void leave_out_early_returns(Blocks& blocks, Graph& graph) {
  const auto sizes = dead_end_sizes(blocks, graph);
  const auto cycle_of = [&](std::uint32_t node) { return node < blocks.size() ? blocks[node].cycle : std::nullopt; };
  std::vector<std::uint32_t> ways_out(blocks.size());
  std::vector<std::tuple<std::uint32_t, std::uint32_t, std::uint32_t>> candidates;
  for (std::uint32_t from = 0; from < blocks.size(); ++from) {
    for (const std::uint32_t to : graph[from]) {
      const std::optional<std::uint32_t> cycle = cycle_of(from);
      if (cycle && cycle == cycle_of(to)) continue;
      if (cycle) ++ways_out[*cycle];
      if (sizes[to]) candidates.emplace_back(*sizes[to], from, to);
    }
  }
  std::ranges::sort(candidates);
  for (const auto& [size, from, to] : candidates) {
    const std::optional<std::uint32_t> cycle = cycle_of(from);
    if (graph[from].size() != 2 || (cycle && ways_out[*cycle] == 1)) continue;
    if (cycle) --ways_out[*cycle];
    graph[from].erase(std::ranges::find(graph[from], to));
    if (to < blocks.size()) blocks[from].early_return = to;
  }
}

void set_post_dominators(Blocks& blocks, const Graph& graph, std::optional<std::uint32_t> BasicBlock::*field) {
  const auto exit = static_cast<std::uint32_t>(blocks.size());
  const auto dominators = immediate_dominators(reversed(graph), exit);
  for (std::uint32_t index = 0; index < exit; ++index) {
    if (dominators[index] != exit) blocks[index].*field = dominators[index];
  }
}

}  // namespace

ControlFlowGraph::ControlFlowGraph(const Function& function) {
  if (function.body.empty()) return;
  split_into_blocks(function, *this);
  connect(function, *this);
  mark_bare_exits(function, blocks);

  Graph graph;
  graph.reserve(blocks.size());
  for (const BasicBlock& block : blocks) graph.emplace_back(block.successors.begin(), block.successors.end());
  const auto cycle_of = cycles(graph);
  for (std::size_t index = 0; index < blocks.size(); ++index) blocks[index].cycle = cycle_of[index];

  graph = with_exit(blocks);
  set_post_dominators(blocks, graph, &BasicBlock::post_dominator);
  leave_out_early_returns(blocks, graph);
  set_post_dominators(blocks, graph, &BasicBlock::reconvergence);
}

}  // namespace warpsim::isa
