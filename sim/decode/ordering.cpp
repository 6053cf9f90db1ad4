// The instructions that order memory accesses: fences, asynchronous copies and mbarriers.
#include "isa/analysis/ordering.h"

#include "sim/decode/instructions.h"
#include "sim/exec/effects.h"
#include "sim/exec/moves.h"
#include "sim/exec/sync/async.h"

namespace warpsim::sim {

using isa::Space;
using Kind = isa::Operand::Kind;

void InstructionLowering::set_ordering(Step& step) {
  const isa::Instruction& instruction = builder_.instruction();
  AccessForm& form = step.access;
  form.releases = isa::releases(instruction);
  form.acquires = isa::acquires(instruction);
  form.scope = instruction.scope();
  form.is_read_only = instruction.has(Modifier::nc);
  form.exchanges = instruction.has(Modifier::exch);
  if (instruction.has(Modifier::volatile_)) {
    form.strength = AccessForm::Strength::is_volatile;
  } else if (isa::is_strong(instruction)) {
    form.strength = AccessForm::Strength::atomic;
  }
  step.is_main = true;
}

void InstructionLowering::lower_fence() {
  const isa::Instruction& instruction = builder_.instruction();
  const bool is_async_proxy = instruction.has(Modifier::async) || instruction.has(Modifier::async_generic);
  if (is_async_proxy && instruction.space() != Space::global) return announce(AsyncEvent::proxy_fence);
  const AccessForm form{
      .releases = isa::releases(instruction), .acquires = isa::acquires(instruction), .scope = instruction.scope()};
  if (form.releases || form.acquires) builder_.add(Step::Kind::effect, {effects::fence}, {}, {}).access = form;
}

void InstructionLowering::announce(AsyncEvent event, std::uint32_t mode) {
  builder_.add(Step::Kind::effect, {effects::announce(event), mode}, {}, {});
}

void InstructionLowering::commit_copies() { builder_.add(Step::Kind::effect, {async::commit_copies}, {}, {}); }

void InstructionLowering::await_copies(std::uint32_t groups_left) {
  builder_.add(Step::Kind::effect, {async::await_copies, groups_left}, {}, {});
}

void InstructionLowering::lower_pending_count() {
  const std::vector<isa::Operand>& operands = builder_.instruction().operands;
  builder_.add(Step::Kind::compute, async::pending_count(), {builder_.write(operands[0])},
               {builder_.read(operands[1])});
}

// The copy is made at once, as a load and a store. The race checker keeps both pending until the wait.
void InstructionLowering::lower_async_copy() {
  const std::vector<isa::Operand>& operands = builder_.instruction().operands;
  const auto size = static_cast<std::uint32_t>(operands[2].value);
  if (size != 4 && size != 8 && size != 16) builder_.refuse("cp.async copies 4, 8 or 16 bytes");
  const Pointer from = builder_.pointer(operands[1], Space::global);
  Values words(size / 4);
  for (Value& word : words) word = builder_.temporary(Width::word);

  const bool has_extent = operands.size() > 3 && width_of(operands[3].type) != Width::double_word;
  if (!has_extent || (operands[3].kind == Kind::immediate && operands[3].value == size)) {
    builder_.load(Space::global, from, isa::Type::b32, words).access.role = AccessForm::Role::async_source;
  } else {
    const Value extent = builder_.read(operands[3]);
    const bool ignores = builder_.width(extent) == Width::bit;
    Value whole = builder_.compute(ignores ? moves::invert_predicate() : moves::at_least(size), Width::bit, {extent});
    if (std::optional<isa::Operand> guard = builder_.instruction().guard) {
      whole = builder_.compute(moves::both_predicates(), Width::bit, {whole, builder_.read(*guard)}, Flow::both);
    }
    for (const Value word : words) builder_.assign(word, builder_.constant(0));
    Step& load = builder_.load(Space::global, from, isa::Type::b32, words);
    load.access.role = AccessForm::Role::async_source;
    load.guard = whole;
    load.guard_flip = 0;
    if (!ignores) {
      Values data{extent};
      data.insert(data.end(), words.begin(), words.end());
      builder_.access(
          async::load_short_source,
          {.space = Space::global, .action = Action::reads, .element_bytes = 1, .role = AccessForm::Role::async_source},
          from, words, data);
    }
  }
  builder_.store(Space::shared, builder_.pointer(operands[0], Space::shared), isa::Type::b32, words).access.role =
      AccessForm::Role::async_copy;
}

void InstructionLowering::lower_memory_barrier(async::Operation operation) {
  const isa::Instruction& instruction = builder_.instruction();
  auto operand = instruction.operands.begin();
  Values results;
  if (operand->written) results.push_back(builder_.write(*operand++));
  const Pointer at = builder_.pointer(*operand++, space());
  const Value absent = builder_.constant(instruction.is(Op::mbarrier_inval) ? 0 : 1);
  const Value datum = operand != instruction.operands.end() ? builder_.read(*operand) : absent;
  if (instruction.has(Modifier::expect_tx)) add_barrier_step(async::Operation::expect_bytes, at, {}, {datum});
  add_barrier_step(operation, at, std::move(results), {instruction.has(Modifier::expect_tx) ? absent : datum});
}

Step& InstructionLowering::add_barrier_step(async::Operation operation, Pointer at, Values results,
                                            const Values& data) {
  const auto [binding, form] = async::bind_memory_barrier(builder_.instruction(), operation);
  Step& step = builder_.access(binding.handler, form, at, std::move(results), data);
  step.mode = binding.mode;
  return step;
}

}  // namespace warpsim::sim
