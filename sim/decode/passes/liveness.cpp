#include "sim/decode/passes/liveness.h"

#include "isa/analysis/liveness.h"

namespace warpsim::sim {
namespace {

/// Calls `inherits(value, pc)` where a segment reads what it has not written, and `replaces(value, pc)` where it
/// writes.
template <class Inherits, class Replaces>
void for_each_use(const Program& program, Inherits&& inherits, Replaces&& replaces) {
  std::vector<Pc> written_in(program.values.size(), no_pc);
  for (Pc pc = 0; pc < program.segments.size(); ++pc) {
    for_each_step_of(program.segments[pc], [&](const Step& step) {
      for_each_read(step, [&](Value value) {
        if (written_in[value] != pc && !program.values[value].is_fixed()) inherits(value, pc);
      });
      if (step.guard != no_value) return;
      for (const Value result : step.results) replaces(result, written_in[result] = pc);
    });
  }
}

}  // namespace

std::vector<bool> inherited_values(const Program& program) {
  std::vector<bool> inherited(program.values.size());
  for_each_use(
      program, [&](Value value, Pc) { inherited[value] = true; }, [](Value, Pc) {});
  return inherited;
}

std::vector<std::vector<Value>> live_at_entries(const Program& program) {
  isa::Graph predecessors(program.segments.size());
  std::vector<bool> is_entry(predecessors.size());
  is_entry[program.entry] = true;
  for (const auto& [address, pc] : program.function_entries) is_entry[pc] = true;
  for (Pc pc = 0; pc < predecessors.size(); ++pc) {
    const Segment& segment = program.segments[pc];
    for_each_successor(segment, [&](Pc next) { predecessors[next].push_back(pc); });
    if (segment.exit == Segment::Exit::call) is_entry[segment.taken] = true;
  }
  isa::Liveness liveness(program.values.size());
  for_each_use(
      program, [&](Value value, Pc pc) { liveness.add_read(value, pc); },
      [&](Value value, Pc pc) { liveness.add_write(value, pc); });
  return liveness.on_entry(predecessors, is_entry);
}

std::vector<bool> possibly_unwritten(const Program& program) {
  const std::vector<std::vector<Value>> live = live_at_entries(program);
  std::vector<bool> unwritten(program.values.size());
  for (const Value value : live[program.entry]) unwritten[value] = true;
  for (const auto& [address, pc] : program.function_entries) {
    for (const Value value : live[pc]) unwritten[value] = true;
  }
  return unwritten;
}

}  // namespace warpsim::sim
