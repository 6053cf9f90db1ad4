#include "isa/analysis/call_graph.h"

#include <set>

#include "isa/analysis/graph.h"

namespace warpsim::isa {

CallGraph::CallGraph(const Module& module, std::uint32_t kernel) {
  // One more node stands for the target of an indirect call.
  const auto anywhere = static_cast<std::uint32_t>(module.functions.size());
  Graph calls(anywhere + 1);
  const auto link = [&](std::uint32_t from, const Operand& to) {
    if (to.kind != Operand::Kind::function) return;
    const Function& callee = module.functions[to.index];
    if (callee.is_defined && !callee.is_kernel) calls[from].push_back(to.index);
  };
  for (const Variable& variable : module.variables) {
    for (const Relocation& relocation : variable.relocations) link(anywhere, relocation.target);
  }
  for (std::uint32_t caller = 0; caller < anywhere; ++caller) {
    for (const Instruction& instruction : module.functions[caller].body) {
      const bool is_call = instruction.category() == Category::call;
      for (const Operand& operand : instruction.operands) link(is_call ? caller : anywhere, operand);
      if (is_call && instruction.operands[1].kind != Operand::Kind::function) calls[caller].push_back(anywhere);
    }
  }

  functions = post_order(calls, kernel);
  std::erase(functions, anywhere);
  for (const auto& cycle : cycles(calls)) is_recursive.push_back(cycle.has_value());

  std::set<std::uint32_t> named;
  for (const std::uint32_t function : functions) {
    for (const Instruction& instruction : module.functions[function].body) {
      for (const Operand& operand : instruction.operands) {
        for_each_leaf(operand, [&](const Operand& leaf) {
          if (leaf.kind == Operand::Kind::variable) named.insert(leaf.index);
        });
      }
    }
  }
  variables.assign(named.begin(), named.end());
}

}  // namespace warpsim::isa
