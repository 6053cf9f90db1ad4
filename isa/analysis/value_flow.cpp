#include "isa/analysis/value_flow.h"

#include <algorithm>

#include "isa/analysis/ordering.h"
#include "isa/analysis/paths.h"

namespace warpsim::isa {
namespace {

using Kind = Operand::Kind;
using Node = ValueFlow::Node;

// Two addresses are compared as expressions, which these bounds keep from taking exponential time.
constexpr unsigned deepest_expression = 6;
constexpr std::size_t most_pairs_of_origins = 4;

/// Of a register or a variable, or of the base of an address.
std::optional<Node> node_of(std::uint32_t function, const Operand& operand) {
  if (operand.kind == Kind::address) return node_of(function, operand.parts[0]);
  if (operand.kind == Kind::reg) return (Node{function} + 1) << 32 | operand.index;
  return operand.kind == Kind::variable ? std::optional<Node>(operand.index) : std::nullopt;
}

/// What the operand adds to its node.
std::uint64_t addend_of(const Operand& operand) {
  return operand.value + (operand.kind == Kind::address ? operand.parts[0].value : 0);
}

std::vector<Node> nodes_of(std::uint32_t function, const Instruction& instruction, bool written) {
  std::vector<Node> nodes;
  for (const Operand& operand : instruction.operands) {
    for_each_leaf(operand, [&](const Operand& leaf) {
      const std::optional<Node> node = node_of(function, leaf);
      if (node && leaf.written == written) nodes.push_back(*node);
    });
  }
  return nodes;
}

const Operand& address_of(const Instruction& instruction) {
  return *std::ranges::find(instruction.operands, Kind::address, &Operand::kind);
}

/// The constant that an instruction adds to its first source, if it does no more than that.
std::optional<std::uint64_t> constant_added(const Instruction& instruction) {
  if (instruction.is(Op::mov, Op::cvta)) return 0;
  const bool adds = instruction.is(Op::add) && instruction.operands[2].kind == Kind::immediate;
  return adds && !is_float(instruction.type()) ? std::optional(instruction.operands[2].value) : std::nullopt;
}

}  // namespace

ValueFlow::ValueFlow(const Module& module, std::span<const std::uint32_t> functions) : module_(module) {
  std::vector<Node> guards;
  for (const std::uint32_t function : functions) {
    for (CodePoint at{function, 0}; at.instruction < module.functions[function].body.size(); ++at.instruction) {
      add_instruction(at);
      const Instruction& instruction = module.at(at);
      if (!instruction.guard || instruction.category() == Category::compute) continue;
      if (const std::optional<Node> guard = node_of(function, *instruction.guard)) guards.push_back(*guard);
    }
  }
  deciding_ = closure(std::move(guards), &Facts::sources);
}

void ValueFlow::add_instruction(CodePoint at) {
  const Instruction& instruction = module_.at(at);
  if (const std::optional<std::uint32_t> callee = callee_of(module_, instruction)) return add_call(at, *callee);
  const Category category = instruction.category();
  std::vector<Node> results = nodes_of(at.function, instruction, true);
  std::vector<Node> sources = nodes_of(at.function, instruction, false);

  if (category == Category::store && instruction.space() == Space::param) {
    for (std::size_t index = 1; index < sources.size(); ++index)
      add_copy({sources[index], -addend_of(instruction.operands[0])}, sources[0]);
    return;
  }
  if (sources.size() == 1 && results.size() == 1) {
    // A parameter's offset counts as an addend, which keeps the members of a struct apart.
    const bool is_parameter = category == Category::load && instruction.space() == Space::param;
    if (const std::optional<std::uint64_t> added = is_parameter ? 0 : constant_added(instruction))
      return add_copy({sources[0], addend_of(instruction.operands[1]) + *added}, results[0]);
  }
  const bool reads_memory =
      (category == Category::load || category == Category::atomic || category == Category::texture) &&
      instruction.space() != Space::param;
  if (reads_memory) sources.clear();
  if (instruction.guard && category == Category::compute) {
    if (const std::optional<Node> guard = node_of(at.function, *instruction.guard)) sources.push_back(*guard);
  }
  for (const Node result : results) {
    facts_[result].computed_at.push_back(at);
    for (const Node source : sources) add_use(source, result);
  }
}

void ValueFlow::add_call(CodePoint at, std::uint32_t callee) {
  const auto pass = [&](std::uint32_t sender, const std::vector<Operand>& sent, std::uint32_t receiver,
                        const std::vector<Operand>& received) {
    for (std::size_t index = 0; index < std::min(sent.size(), received.size()); ++index) {
      const std::optional<Node> from = node_of(sender, sent[index]), to = node_of(receiver, received[index]);
      if (from && to) add_copy({*from, 0}, *to);
    }
  };
  const std::vector<Operand>& operands = module_.at(at).operands;
  pass(at.function, operands[2].parts, callee, module_.functions[callee].parameters);
  pass(callee, module_.functions[callee].results, at.function, operands[0].parts);
}

void ValueFlow::add_use(Node from, Node to) {
  facts_[from].users.push_back(to);
  facts_[to].sources.push_back(from);
}

void ValueFlow::add_copy(Sum from, Node to) {
  add_use(from.first, to);
  facts_[to].copied_from.push_back(from);
}

const ValueFlow::Facts& ValueFlow::facts_of(Node node) const {
  static const Facts& none = *new Facts;
  const auto found = facts_.find(node);
  return found != facts_.end() ? found->second : none;
}

ValueFlow::Nodes ValueFlow::closure(std::vector<Node> pending, std::vector<Node> Facts::*edges) const {
  Nodes reached;
  while (!pending.empty()) {
    const Node node = pending.back();
    pending.pop_back();
    const std::vector<Node>& next = facts_of(node).*edges;
    if (reached.insert(node).second) pending.insert(pending.end(), next.begin(), next.end());
  }
  return reached;
}

ValueFlow::Nodes ValueFlow::derived_from(CodePoint at) const {
  return closure(nodes_of(at.function, module_.at(at), true), &Facts::users);
}

bool ValueFlow::names(CodePoint at, const Operand& operand, const Nodes& nodes) {
  bool found = false;
  for_each_leaf(operand, [&](const Operand& leaf) {
    const std::optional<Node> node = node_of(at.function, leaf);
    found |= node && !leaf.written && nodes.contains(*node);
  });
  return found;
}

bool ValueFlow::decides_path(CodePoint at) const {
  return std::ranges::any_of(nodes_of(at.function, module_.at(at), true),
                             [&](Node result) { return deciding_.contains(result); });
}

/// What the node may be a copy of, with the constants that were added on the way.
const std::vector<ValueFlow::Sum>& ValueFlow::origins_of(Node node) const {
  const auto [known, is_new] = origins_.try_emplace(node);
  Nodes seen;
  for (std::vector<Sum> pending(is_new ? 1 : 0, {node, 0}); !pending.empty();) {
    const auto [next, added] = pending.back();
    pending.pop_back();
    if (!seen.insert(next).second) continue;
    const Facts& facts = facts_of(next);
    if (facts.copied_from.empty() || !facts.computed_at.empty()) known->second.emplace_back(next, added);
    for (const auto& [source, more] : facts.copied_from) pending.emplace_back(source, added + more);
  }
  return known->second;
}

bool ValueFlow::has_fixed_address(CodePoint at) const {
  if (module_.at(at).category() == Category::texture) return false;
  const std::optional<Node> base = node_of(at.function, address_of(module_.at(at)));
  return !base || std::ranges::all_of(closure({*base}, &Facts::sources), [&](Node node) {
    const Facts& facts = facts_of(node);
    const bool is_loaded = facts.computed_at.size() == 1 && is_data_access(module_.at(facts.computed_at[0]));
    return facts.computed_at.size() + facts.copied_from.size() <= 1 && !is_loaded;
  });
}

bool ValueFlow::have_same_address(CodePoint a, CodePoint b) const {
  if (module_.at(a).category() == Category::texture || module_.at(b).category() == Category::texture) return false;
  return are_equal(a, address_of(module_.at(a)), b, address_of(module_.at(b)), deepest_expression);
}

bool ValueFlow::are_equal(CodePoint a, const Operand& first, CodePoint b, const Operand& second, unsigned depth) const {
  const std::optional<Node> one = node_of(a.function, first), other = node_of(b.function, second);
  if (!one || !other) {
    return !one && !other && first.kind == second.kind && first.index == second.index &&
           addend_of(first) == addend_of(second);
  }
  const std::vector<Sum>&ours = origins_of(*one), &theirs = origins_of(*other);
  const bool looks_deeper = depth != 0 && ours.size() * theirs.size() <= most_pairs_of_origins;
  for (const auto& [our_node, our_addend] : ours) {
    for (const auto& [their_node, their_addend] : theirs) {
      if (our_addend + addend_of(first) != their_addend + addend_of(second)) continue;
      if (our_node == their_node || (looks_deeper && are_computed_alike(our_node, their_node, depth - 1))) return true;
    }
  }
  return false;
}

// Unoptimised code computes an address anew each time that the source spells it out.
bool ValueFlow::are_computed_alike(Node a, Node b, unsigned depth) const {
  const std::vector<CodePoint>&ours = facts_of(a).computed_at, &theirs = facts_of(b).computed_at;
  if (ours.size() != 1 || theirs.size() != 1) return false;
  const Instruction &first = module_.at(ours[0]), &second = module_.at(theirs[0]);
  return first.mnemonic->spelling == second.mnemonic->spelling &&
         std::ranges::equal(first.operands, second.operands, [&](const Operand& one, const Operand& other) {
           return one.written || are_equal(ours[0], one, theirs[0], other, depth);
         });
}

}  // namespace warpsim::isa
