#include "isa/analysis/call_graph.h"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "isa/analysis/graph.h"

namespace warpsim::isa {
namespace {

/// Stands for the target of an indirect call.
constexpr std::uint32_t anywhere = ~std::uint32_t{0};

/// Calls `visit` for each defined function that `caller` may call.
template <class Visit>
void for_each_callee(const Module& module, std::uint32_t caller, Visit&& visit) {
  const auto name = [&](const Operand& operand) {
    if (operand.kind != Operand::Kind::function) return;
    const Function& callee = module.functions[operand.index];
    if (callee.is_defined && !callee.is_kernel) visit(operand.index);
  };
  if (caller != anywhere) {
    for (const Instruction& instruction : module.functions[caller].body) {
      if (instruction.category() != Category::call) continue;
      name(instruction.operands[1]);
      if (instruction.operands[1].kind != Operand::Kind::function) visit(anywhere);
    }
    return;
  }
  for (const Variable& variable : module.variables) {
    for (const Relocation& relocation : variable.relocations) name(relocation.target);
  }
  for (const Function& function : module.functions) {
    for (const Instruction& instruction : function.body) {
      if (instruction.category() != Category::call) std::ranges::for_each(instruction.operands, name);
    }
  }
}

}  // namespace

CallGraph::CallGraph(const Module& module, std::uint32_t kernel) : is_recursive(module.functions.size()) {
  // Only what the kernel reaches gets a node, since a module may have thousands of kernels.
  std::vector<std::uint32_t> reached{kernel};
  std::unordered_map<std::uint32_t, std::uint32_t> nodes{{kernel, 0}};
  Graph calls;
  while (calls.size() < reached.size()) {
    const std::uint32_t caller = reached[calls.size()];
    calls.emplace_back();
    for_each_callee(module, caller, [&](std::uint32_t callee) {
      const auto [node, is_new] = nodes.try_emplace(callee, reached.size());
      if (is_new) reached.push_back(callee);
      calls.back().push_back(node->second);
    });
  }
  const auto cycle_of = cycles(calls);
  for (const std::uint32_t node : post_order(calls, 0)) {
    if (reached[node] == anywhere) continue;
    functions.push_back(reached[node]);
    is_recursive[reached[node]] = cycle_of[node].has_value();
  }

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

std::vector<bool> functions_reaching(const Module& module, Category category) {
  // After the functions come a node for indirect calls, and a root for those that have such an instruction.
  const auto count = static_cast<std::uint32_t>(module.functions.size());
  const std::uint32_t indirect = count, root = count + 1;
  Graph callers(root + 1);
  for_each_callee(module, anywhere, [&](std::uint32_t callee) { callers[callee].push_back(indirect); });
  for (std::uint32_t function = 0; function < count; ++function) {
    for_each_callee(module, function,
                    [&](std::uint32_t callee) { callers[callee == anywhere ? indirect : callee].push_back(function); });
    if (std::ranges::count(module.functions[function].body, category, &Instruction::category) != 0)
      callers[root].push_back(function);
  }
  std::vector<bool> reaches(count);
  for (const std::uint32_t node : post_order(callers, root)) {
    if (node < count) reaches[node] = true;
  }
  return reaches;
}

}  // namespace warpsim::isa
