#include "sim/decode/liveness.h"

namespace warpsim::sim {
namespace {

template <class Visit>
void for_each_step_of(const Segment& segment, Visit&& visit) {
  for (const Step& step : segment.steps) visit(step);
  visit(segment.last);
}

}  // namespace

std::vector<std::vector<Pc>> segments_that_inherit(const Program& program) {
  std::vector<std::vector<Pc>> readers(program.values.size());
  std::vector<Pc> written_in(program.values.size(), no_pc);
  for (Pc pc = 0; pc < program.segments.size(); ++pc) {
    for_each_step_of(program.segments[pc], [&](const Step& step) {
      for_each_read(step, [&](Value value) {
        if (written_in[value] == pc || program.values[value].is_fixed()) return;
        if (readers[value].empty() || readers[value].back() != pc) readers[value].push_back(pc);
      });
      if (step.guard != no_value) return;
      for (const Value result : step.results) written_in[result] = pc;
    });
  }
  return readers;
}

std::vector<std::vector<Value>> live_at_entries(const Program& program) {
  const std::size_t count = program.segments.size();
  std::vector<std::vector<Pc>> predecessors(count), writers(program.values.size());
  std::vector<bool> is_entry(count);
  is_entry[program.entry] = true;
  for (const auto& [address, pc] : program.function_entries) is_entry[pc] = true;
  for (Pc pc = 0; pc < count; ++pc) {
    const Segment& segment = program.segments[pc];
    for_each_successor(segment, [&](Pc next) { predecessors[next].push_back(pc); });
    if (segment.exit == Segment::Exit::call) is_entry[segment.taken] = true;
    for_each_step_of(segment, [&](const Step& step) {
      if (step.guard != no_value) return;
      for (const Value result : step.results) writers[result].push_back(pc);
    });
  }

  std::vector<std::vector<Value>> live(count);
  std::vector<Value> writes(count, no_value), seen(count, no_value);
  std::vector<std::vector<Pc>> readers = segments_that_inherit(program);
  for (Value value = 0; value < readers.size(); ++value) {
    std::vector<Pc>& pending = readers[value];
    for (const Pc pc : writers[value]) writes[pc] = value;
    for (const Pc pc : pending) seen[pc] = value;
    while (!pending.empty()) {
      const Pc pc = pending.back();
      pending.pop_back();
      if (is_entry[pc]) live[pc].push_back(value);
      for (const Pc before : predecessors[pc]) {
        if (writes[before] != value && std::exchange(seen[before], value) != value) pending.push_back(before);
      }
    }
  }
  return live;
}

}  // namespace warpsim::sim
