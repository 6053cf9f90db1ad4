#include "sim/decode/warpgroup.h"

#include "sim/exec/matrix/warpgroup.h"

namespace warpsim::sim {
namespace {

bool is_product(const isa::Instruction& instruction) { return instruction.is(Op::wgmma, Op::wgmma_sp); }

/// From the two scales, and then the transpositions, as far as the instruction has them.
matrix::WarpgroupForm form_of(const StepBuilder& builder, std::span<const isa::Operand> immediates, bool a_is_shared) {
  matrix::WarpgroupForm form{};
  if (immediates.empty()) return form;
  for (const isa::Operand& scale : immediates.first(2)) {
    const auto value = static_cast<std::int32_t>(scale.value);
    if (value != 1 && value != -1) builder.refuse("the scale of a factor is 1 or -1");
    form.negates ^= value < 0;
  }
  const std::span<const isa::Operand> transpositions = immediates.subspan(2);
  if (transpositions.empty()) return form;
  if (transpositions.size() != (a_is_shared ? 2U : 1U))
    builder.refuse("each factor in shared memory, and no other, needs an operand that says whether it is transposed");
  form.transposes_a = a_is_shared && transpositions.front().value != 0;
  form.transposes_b = transpositions.back().value != 0;
  return form;
}

}  // namespace

void lower_warpgroup_product(StepBuilder& builder) {
  const std::span<const isa::Operand> operands = builder.instruction().operands;
  const bool is_sparse = builder.instruction().is(Op::wgmma_sp);
  const std::size_t adds = is_sparse ? 5 : 3;
  matrix::WarpgroupForm form =
      form_of(builder, operands.subspan(adds + 1), operands[1].kind != isa::Operand::Kind::vector);
  if (is_sparse) form.selector = operands[4].value % 4;

  Values sources = builder.read_all(operands[0]);
  sources.insert(sources.end(), {builder.read(operands[adds]), builder.read(operands[2]),
                                 is_sparse ? builder.read(operands[3]) : builder.constant(0)});
  std::ranges::copy(builder.read_all(operands[1]), std::back_inserter(sources));
  builder.order_lanes();
  Step& step = builder.add(Step::Kind::effect, {matrix::multiply_in_warpgroup, std::bit_cast<std::uint32_t>(form)},
                           builder.write_all(operands[0]), std::move(sources));
  step.access = {
      .space = isa::Space::shared, .action = Action::reads, .element_bytes = 16, .role = AccessForm::Role::product};
  step.is_main = true;
}

Accumulators::Accumulators(const isa::Function& function) {
  if (std::ranges::none_of(function.body, is_product)) return;
  registers_.resize(function.registers.size());
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    for (const isa::Instruction& instruction : function.body) {
      if (instruction.category() == isa::Category::unsupported) continue;
      if (is_product(instruction) || (instruction.is(Op::mov) && has_any(instruction.operands[1])))
        has_grown |= add(instruction.operands[0]);
    }
  }
}

bool Accumulators::are_named_by(const isa::Instruction& instruction) const {
  return !registers_.empty() && !is_product(instruction) &&
         std::ranges::any_of(instruction.operands, [&](const isa::Operand& operand) { return has_any(operand); });
}

bool Accumulators::has_any(const isa::Operand& operand) const {
  bool found = false;
  isa::for_each_leaf(operand, [&](const isa::Operand& leaf) {
    found |= leaf.kind == isa::Operand::Kind::reg && registers_[leaf.index];
  });
  return found;
}

bool Accumulators::add(const isa::Operand& operand) {
  bool is_news = false;
  isa::for_each_leaf(operand, [&](const isa::Operand& leaf) {
    if (leaf.kind != isa::Operand::Kind::reg || registers_[leaf.index]) return;
    registers_[leaf.index] = is_news = true;
  });
  return is_news;
}

}  // namespace warpsim::sim
