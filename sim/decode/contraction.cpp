#include "sim/decode/contraction.h"

#include <unordered_map>
#include <unordered_set>

#include "sim/exec/compute/families.h"

namespace warpsim::sim {
namespace {

using isa::Instruction;
using isa::Operand;
using Fusion = Contraction::Fusion;

bool may_contract(const Instruction& instruction) {
  // Any other modifier is a rounding, which asks for this operation's own result.
  const std::size_t harmless = (instruction.has(Modifier::ftz) ? 1 : 0) + (instruction.has(Modifier::sat) ? 1 : 0);
  return instruction.category() == isa::Category::compute && isa::is_float(instruction.type()) &&
         instruction.type() != isa::Type::f32x2 && instruction.mnemonic->modifier_bits.count() == harmless;
}

template <class Visit>
void for_each_register(const Instruction& instruction, bool written, Visit visit) {
  for (const Operand& operand : instruction.operands) {
    isa::for_each_leaf(operand, [&](const Operand& leaf) {
      if (leaf.kind == Operand::Kind::reg && leaf.written == written) visit(leaf.index);
    });
  }
}

/// The registers that carry a value into some basic block, or out of the function.
std::vector<bool> registers_across_blocks(const isa::Function& function, const isa::ControlFlowGraph& graph) {
  std::vector<bool> across(function.registers.size());
  std::vector<const isa::BasicBlock*> written_in(function.registers.size());
  for (const isa::BasicBlock& block : graph.blocks) {
    for (std::uint32_t index = block.begin; index < block.end; ++index) {
      const Instruction& instruction = function.body[index];
      for_each_register(instruction, false,
                        [&](std::uint32_t reg) { across[reg] = across[reg] || written_in[reg] != &block; });
      if (!instruction.guard)
        for_each_register(instruction, true, [&](std::uint32_t reg) { written_in[reg] = &block; });
    }
  }
  for (const Operand& result : function.results) {
    if (result.kind == Operand::Kind::reg) across[result.index] = true;
  }
  return across;
}

/// Finds the fusions in one basic block. A product is fused only if nothing needs its rounded value.
class BlockScan {
 public:
  explicit BlockScan(const isa::Function& function) : body_(function.body) {}

  void visit(std::uint32_t index) {
    const Instruction& instruction = body_[index];
    const std::optional<Fusion> result = read_sources(index);
    for_each_register(instruction, true, [&](std::uint32_t reg) {
      if (instruction.guard) need_rounded(reg);
      held_.erase(reg);
      if (result) held_[reg] = *result;
    });
  }

  void finish(const std::vector<bool>& across_blocks, std::map<std::uint32_t, Fusion>& fusions) {
    for (const auto& [reg, held] : held_) {
      if (across_blocks[reg]) rounded_.insert(held.product);
    }
    // Of two products in one sum, the one with fewer uses is fused, or else the first.
    for (const auto& [sum, terms] : sums_) {
      if (terms.size() < 2 || rounded_.contains(terms[0].product) || rounded_.contains(terms[1].product)) continue;
      rounded_.insert(terms[uses_[terms[0].product] > uses_[terms[1].product] ? 0 : 1].product);
    }
    for (const auto& [sum, terms] : sums_) {
      for (const Fusion& term : terms) {
        if (!rounded_.contains(term.product)) fusions[sum] = term;
      }
    }
  }

 private:
  /// Returns the product that the instruction's result holds, if any.
  std::optional<Fusion> read_sources(std::uint32_t index) {
    const Instruction& instruction = body_[index];
    const bool is_sum = (instruction.is(Op::add, Op::sub)) && may_contract(instruction);
    if (is_sum) {
      for (const unsigned term : {1U, 2U}) read_term(index, term);
      return std::nullopt;
    }
    const bool is_plain =
        !instruction.guard && !instruction.operands.empty() && instruction.operands[0].kind == Operand::Kind::reg;
    if (is_plain && (instruction.is(Op::mov) || (instruction.is(Op::neg) && may_contract(instruction)))) {
      if (std::optional<Fusion> passed = held_in(instruction.operands[1])) {
        passed->negated ^= instruction.is(Op::neg);
        return passed;
      }
    }
    for_each_register(instruction, false, [&](std::uint32_t reg) { need_rounded(reg); });
    const bool is_product =
        is_plain && instruction.is(Op::mul) && may_contract(instruction) && !instruction.has(Modifier::sat);
    return is_product ? std::optional(Fusion{index}) : std::nullopt;
  }

  void read_term(std::uint32_t sum, unsigned term) {
    std::optional<Fusion> held = held_in(body_[sum].operands[term]);
    if (!held) return;
    const Instruction& product = body_[held->product];
    if (product.type() != body_[sum].type() || product.has(Modifier::ftz) != body_[sum].has(Modifier::ftz))
      rounded_.insert(held->product);
    ++uses_[held->product];
    held->term = term;
    sums_[sum].push_back(*held);
  }

  std::optional<Fusion> held_in(const Operand& operand) const {
    const auto held =
        operand.kind == Operand::Kind::reg && operand.value == 0 ? held_.find(operand.index) : held_.end();
    return held == held_.end() ? std::nullopt : std::optional(held->second);
  }

  void need_rounded(std::uint32_t reg) {
    if (const auto held = held_.find(reg); held != held_.end()) rounded_.insert(held->second.product);
  }

  const std::vector<Instruction>& body_;
  std::unordered_map<std::uint32_t, Fusion> held_;     // By register.
  std::map<std::uint32_t, std::vector<Fusion>> sums_;  // Their terms that are products.
  std::map<std::uint32_t, unsigned> uses_;             // By product.
  std::unordered_set<std::uint32_t> rounded_;          // Products that stay as they are.
};

Binding bind_as(Op op, isa::Type type, isa::Modifiers modifiers = {}) {
  const isa::Mnemonic mnemonic{.types = {type}, .op = op, .modifier_bits = modifiers};
  return compute::bind_arithmetic({.mnemonic = std::make_shared<isa::Mnemonic>(mnemonic)});
}

}  // namespace

Contraction::Contraction(const isa::Module& module, std::uint32_t function_index, const isa::ControlFlowGraph& graph) {
  const isa::Function& function = module.functions[function_index];
  const auto may_be_product = [](const Instruction& instruction) {
    return instruction.is(Op::mul) && may_contract(instruction);
  };
  if (module.target.find("debug") != std::string::npos || std::ranges::none_of(function.body, may_be_product)) return;
  const std::vector<bool> across_blocks = registers_across_blocks(function, graph);
  for (const isa::BasicBlock& block : graph.blocks) {
    BlockScan scan(function);
    for (std::uint32_t index = block.begin; index < block.end; ++index) scan.visit(index);
    scan.finish(across_blocks, fusions_);
  }
  for (const auto& [sum, fusion] : fusions_) factors_[fusion.product] = {};
}

bool Contraction::lower(StepBuilder& builder) {
  const std::uint32_t index = builder.code().instruction;
  const Instruction& instruction = builder.instruction();
  if (const auto factors = factors_.find(index); factors != factors_.end()) {
    for (const unsigned factor : {0U, 1U}) {
      factors->second[factor] = builder.temporary(width_of(instruction.type()));
      builder.assign(factors->second[factor], builder.read(instruction.operands[factor + 1]));
    }
  }
  const auto fusion = fusions_.find(index);
  if (fusion != fusions_.end()) lower_sum(builder, fusion->second);
  return fusion != fusions_.end();
}

void Contraction::lower_sum(StepBuilder& builder, const Fusion& fusion) {
  const Instruction& sum = builder.instruction();
  const auto negated_if = [&](bool negates, Value value) {
    return negates ? builder.compute(bind_as(Op::neg, sum.type()), builder.width(value), {value}) : value;
  };
  const auto [a, b] = factors_.at(fusion.product);
  const bool subtracts_product = sum.is(Op::sub) && fusion.term == 2,
             subtracts_other = sum.is(Op::sub) && fusion.term == 1;
  Values sources{negated_if(fusion.negated != subtracts_product, a), b,
                 negated_if(subtracts_other, builder.read(sum.operands[3 - fusion.term]))};
  const Binding fma = bind_as(Op::fma, sum.type(), sum.mnemonic->modifier_bits);
  builder.add(Step::Kind::compute, fma, {builder.write(sum.operands[0])}, std::move(sources)).is_main = true;
}

}  // namespace warpsim::sim
