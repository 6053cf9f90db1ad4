#include "sim/decode/passes/slots.h"

#include <array>

#include "sim/decode/passes/liveness.h"
#include "sim/limits.h"

namespace warpsim::sim {
namespace {

using Life = ValueInfo::Life;

class SlotAssignment {
 public:
  explicit SlotAssignment(Program& program)
      : program_(program), has_slot_(program.values.size()), last_step_(program.values.size()) {}

  void run() {
    find_lasting_values();
    reserve_operand_slots();
    for (const Value value : program_.staging) place(value);
    for (const Value value : program_.unset_values) place(value);
    for (std::vector<Step>* steps : {&program_.launch_steps, &program_.block_steps}) {
      for (Step& step : *steps) bind(step);
    }
    for (Segment& segment : program_.segments) assign(segment);
    for (Value value = 0; value < program_.values.size(); ++value) {
      if (has_slot_[value] && program_.values[value].source != ValueInfo::Source::steps)
        program_.inputs.push_back(value);
    }
  }

 private:
  void find_lasting_values() {
    const auto make_lasting = [&](Value value) {
      if (!program_.values[value].is_fixed()) program_.values[value].life = Life::lasting;
    };
    const std::vector<bool> inherited = inherited_values(program_);
    for (Value value = 0; value < inherited.size(); ++value) {
      if (inherited[value]) make_lasting(value);
    }
    // Other lanes run other segments while these wait.
    for (const Segment& segment : program_.segments) {
      if (segment.exit != Segment::Exit::barrier && segment.exit != Segment::Exit::collective) continue;
      std::ranges::for_each(segment.last.sources, make_lasting);
      std::ranges::for_each(segment.last.results, make_lasting);
    }
    std::ranges::for_each(program_.staging, make_lasting);
    std::ranges::for_each(program_.unset_values, make_lasting);
  }

  /// Steps point into them, so they must never move.
  void reserve_operand_slots() {
    std::size_t count = 0;
    const auto add = [&](const Step& step) { count += step.results.size() + step.sources.size(); };
    std::ranges::for_each(program_.launch_steps, add);
    std::ranges::for_each(program_.block_steps, add);
    program_.for_each_step(add);
    program_.operand_slots.reserve(count);
  }

  Slot new_slot(Width width, bool is_uniform) {
    constexpr std::size_t cache_line = 64, cache_way = 1024;
    const std::uint32_t step = width == Width::bit ? sizeof(ChunkMask) : chunk_lanes * (width == Width::word ? 4 : 8);
    std::size_t size = std::size_t{step} * (is_uniform ? 1 : program_.chunks);
    if (size % cache_way == 0) size += cache_line;  // Or the same lanes of all values would compete for one cache set.
    const auto offset = static_cast<std::uint32_t>(program_.register_bytes);
    program_.register_bytes += (size + cache_line - 1) / cache_line * cache_line;
    if (program_.register_bytes > limits::register_bytes_per_block) {
      const isa::Function& kernel = program_.module->functions[program_.kernel];
      throw isa::InputError("the registers of `" + kernel.name + "` need more than 256 MiB for one block",
                            "launch smaller blocks", program_.module->position(kernel.line));
    }
    return {offset, is_uniform ? 0 : step};
  }

  std::vector<Slot>& spare(const ValueInfo& info) { return spare_[static_cast<std::size_t>(info.width)]; }

  Slot place(Value value) {
    ValueInfo& info = program_.values[value];
    if (has_slot_[value]) return info.slot;
    has_slot_[value] = true;
    if (info.life == Life::segment && !spare(info).empty()) {
      info.slot = spare(info).back();
      spare(info).pop_back();
    } else {
      info.slot = new_slot(info.width, info.is_uniform());
    }
    return info.slot;
  }

  void bind(Step& step) {
    std::vector<Slot>& slots = program_.operand_slots;
    step.out = slots.data() + slots.size();
    for (const Value result : step.results) slots.push_back(place(result));
    for (const Value source : step.sources) slots.push_back(place(source));
    if (step.guard != no_value) step.guard_slot = place(step.guard);
    step.in = step.out + step.results.size();
    step.keep_idle_lanes = step.guard != no_value || std::ranges::any_of(step.results, [&](Value result) {
                             return program_.values[result].life == Life::lasting;
                           });
  }

  void assign(Segment& segment) {
    const auto for_each_value = [](const Step& step, auto&& visit) {
      for_each_read(step, visit);
      std::ranges::for_each(step.results, visit);
    };
    for_each_step_of(segment,
                     [&](const Step& step) { for_each_value(step, [&](Value value) { last_step_[value] = &step; }); });
    for_each_step_of(segment, [&](Step& step) {
      bind(step);
      for_each_value(step, [&](Value value) {
        const ValueInfo& info = program_.values[value];
        if (info.life != Life::segment || last_step_[value] != &step || !has_slot_[value]) return;
        has_slot_[value] = false;
        spare(info).push_back(info.slot);
      });
    });
  }

  Program& program_;
  std::vector<bool> has_slot_;
  std::vector<const Step*> last_step_;
  std::array<std::vector<Slot>, 3> spare_;  // By width.
};

}  // namespace

void assign_slots(Program& program) { SlotAssignment(program).run(); }

}  // namespace warpsim::sim
