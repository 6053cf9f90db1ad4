#include "sim/check/race/accumulators_in_flight.h"

namespace warpsim::sim {
namespace {

template <class Visit>
void for_each_register(const isa::Instruction& instruction, bool written, Visit&& visit) {
  for (const isa::Operand& operand : instruction.operands) {
    isa::for_each_leaf(operand, [&](const isa::Operand& leaf) {
      if (leaf.kind == isa::Operand::Kind::reg && leaf.written == written) visit(leaf.index);
    });
  }
}

}  // namespace

void AccumulatorsInFlight::start_block() {
  writers_.clear();
  fenced_ = 0;
}

std::vector<AccumulatorsInFlight::Writer>& AccumulatorsInFlight::writers_of(const Step& step, unsigned warp) {
  const std::size_t registers = block_.program.module->functions[step.code.function].registers.size();
  return writers_.try_emplace({step.code.function, warp}, registers).first->second;
}

void AccumulatorsInFlight::start_product(const Step& step, const ThreadSet& threads) {
  for (const unsigned warp : threads.chunks()) {
    std::vector<Writer>& writers = writers_of(step, warp);
    const Writer product{work_.products_started(warp), &step, block_.user_call};
    for_each_register(*step.instruction, true, [&](std::uint32_t reg) { writers[reg] = product; });
    if ((fenced_ >> warp & 1) != 0) continue;
    fenced_ |= 1U << warp;
    const ThreadPosition position{&step, block_.user_call, warp * chunk_lanes};
    findings_.report({Cause::no_product_fence, position.key()}, 1, [&] {
      return block_.finding(FindingKind::race, Cause::no_product_fence, {block_.site(position)});
    });
  }
}

void AccumulatorsInFlight::check(const Step& step, const ThreadSet& threads) {
  for (const unsigned warp : threads.chunks()) {
    const std::uint64_t ended = work_.products_ended(warp);
    if (ended == work_.products_started(warp)) continue;
    std::vector<Writer>& writers = writers_of(step, warp);
    Writer moved;
    for_each_register(*step.instruction, false, [&](std::uint32_t reg) {
      if (writers[reg].number <= std::max(ended, moved.number)) return;
      if (!step.instruction->is(Op::mov))
        return report(writers[reg], step, warp * chunk_lanes + std::countr_zero(threads.masks[warp]), reg);
      moved = writers[reg];
    });
    for_each_register(*step.instruction, true, [&](std::uint32_t reg) { writers[reg] = moved; });
  }
}

void AccumulatorsInFlight::report(const Writer& writer, const Step& step, unsigned thread, std::uint32_t reg) {
  const ThreadPosition product{writer.step, writer.user_call, thread}, use{&step, block_.user_call, thread};
  findings_.report({Cause::accumulator_in_flight, product.key(), use.key()}, 1, [&] {
    Finding race =
        block_.finding(FindingKind::race, Cause::accumulator_in_flight, {block_.site(product), block_.site(use)});
    race.sites[0].action = Action::writes;
    race.sites[1].action = Action::reads;
    race.text = block_.program.module->functions[step.code.function].registers[reg].name;
    return race;
  });
}

}  // namespace warpsim::sim
