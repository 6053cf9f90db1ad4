#include "sim/check/race/footprint.h"

#include <cstring>
#include <set>

#include "sim/tensor_map.h"

namespace warpsim::sim {
namespace {

using isa::Space;
constexpr std::uint64_t unknown = std::uint64_t{1} << 63;

bool stops_every_thread(const Program& program, const Segment& segment) {
  if (segment.exit != Segment::Exit::barrier || segment.last.guard != no_value ||
      !segment.last.instruction->orders.shared)
    return false;
  const ValueInfo& count = program.values[segment.last.sources[1]];
  return count.source == ValueInfo::Source::constant && count.number == 0;
}

bool is_host_memory(const Allocation* allocation) {
  return allocation != nullptr && allocation->owner == Allocation::Owner::mapped;
}

/// Whether a number could be the distance between two allocations, in elements of up to 256 bytes.
bool is_far(std::int64_t number) {
  constexpr std::int64_t far = limits::allocation_bytes / 256;
  return number >= far || number <= -far;
}

}  // namespace

Footprint::Footprint(const LaunchContext& context) : program_(context.program), origins_(program_.values.size()) {
  trace_origins(context);
  if (!context.options.shortcuts) uses_anywhere_ = anything;
  shared_is_unknown_ = !context.options.shortcuts || program_.has_async_work || program_.packs_shared;
  program_.for_each_step([&](const Step& step) {
    const AccessForm& form = step.access;
    if (step.kind == Step::Kind::memory) add_global_uses(step, origins_of_access(step));
    if (form.role == AccessForm::Role::bulk && form.space == Space::global)
      add_global_uses(step, origins_of_bulk_copy(step, context));
    has_fine_ordering_ |= form.releases || form.strength == AccessForm::Strength::is_volatile || form.is_on_barrier();
    // A copy in flight may be touched in any later interval.
    shared_is_unknown_ |= form.role == AccessForm::Role::async_copy;
  });
  intervals_[nullptr] = shared_uses_from(program_.entry);
  for (const Segment& segment : program_.segments) {
    if (segment.exit != Segment::Exit::barrier) continue;
    has_fine_ordering_ |= !stops_every_thread(program_, segment);
    intervals_[&segment.last] = shared_uses_from(segment.next);
  }
}

Footprint::Origins Footprint::add_source(const Source& source) {
  auto known = std::ranges::find_if(sources_, [&](const Source& other) {
    return other.allocation == source.allocation && other.shared_variable == source.shared_variable;
  });
  if (known == sources_.end() && sources_.size() < 63) known = sources_.insert(known, source);
  return Origins{1} << (known - sources_.begin());
}

Footprint::Origins Footprint::origins_of_input(const ValueInfo& value, const LaunchContext& context) {
  if (value.variable) {
    const auto placed = program_.variable_addresses.find(*value.variable);
    if (placed == program_.variable_addresses.end())
      return add_source({context.launch.module->allocation_of(*value.variable), {}});
    if (address::space_of(placed->second) != Space::shared) return add_source({});
    return add_source({nullptr, address::window_of(placed->second - address::generic_base(Space::shared))});
  }
  if (value.source != ValueInfo::Source::parameter || isa::is_float(value.type)) return 0;
  const unsigned bytes = isa::bytes_of(value.type), unused = 64 - 8 * bytes;
  std::uint64_t bits = 0;
  std::memcpy(&bits, context.parameters.data() + value.number, bytes);
  if (Allocation* allocation = bytes == sizeof(Address) ? context.memory.find(bits) : nullptr)
    return add_source({allocation, {}});
  return is_far(static_cast<std::int64_t>(bits << unused) >> unused) ? unknown : 0;
}

void Footprint::trace_origins(const LaunchContext& context) {
  for (const Value input : program_.inputs) origins_[input] = origins_of_input(program_.values[input], context);
  for (bool changed = true; changed;) {
    changed = false;
    const auto follow = [&](const Step& step) {
      Origins found = 0;
      if (step.kind <= Step::Kind::exchange) {
        for (const Value source : step.sources) found |= origins_[source];
      }
      // A pointer may have been in memory, whole or in parts that are now put together.
      const bool is_opaque =
          !step.is_pure() || (step.flow == Flow::move && step.data_sources > 1 && step.sources.size() > 1 &&
                              program_.values[step.sources[1]].width == Width::word);
      for (const Value result : step.results) {
        const Width width = program_.values[result].width;
        const Origins all = width == Width::bit
                                ? 0
                                : origins_[result] | found | (is_opaque && width == Width::double_word ? unknown : 0);
        changed |= std::exchange(origins_[result], all) != all;
      }
    };
    std::ranges::for_each(program_.launch_steps, follow);
    std::ranges::for_each(program_.block_steps, follow);
    program_.for_each_step(follow);
  }
}

Footprint::Origins Footprint::origins_of_access(const Step& step) const {
  if (step.access.is_texel) return unknown;
  const Origins found = origins_[step.sources[0]] | origins_[step.sources[1]];
  return found == 0 ? unknown : found;
}

/// Of a constant, or a sum of constants.
std::optional<Address> Footprint::constant_of(Value value) const {
  if (program_.values[value].source == ValueInfo::Source::constant) return program_.values[value].number;
  const auto sum =
      std::ranges::find_if(program_.launch_steps, [&](const Step& step) { return step.results[0] == value; });
  if (sum == program_.launch_steps.end() || sum->flow != Flow::carry ||
      (sum->is_main && !sum->instruction->is(Op::add)))
    return std::nullopt;
  const std::optional<Address> a = constant_of(sum->sources[0]), b = constant_of(sum->sources[1]);
  return a && b ? std::optional(*a + *b) : std::nullopt;
}

Footprint::Origins Footprint::origins_of_bulk_copy(const Step& step, const LaunchContext& context) {
  const Value operand = step.sources[step.access.writes() ? AccessForm::bulk_target : AccessForm::bulk_source];
  if (!step.instruction->is(Op::cp_async_bulk_tensor, Op::cp_reduce_tensor))
    return origins_[operand] == 0 ? unknown : origins_[operand];
  // Only a tensor map among the parameters is sure to stay as it is.
  const Address offset = constant_of(operand).value_or(0) - address::generic_base(Space::param) - address::parameters;
  if (offset > context.parameters.size() || context.parameters.size() - offset < sizeof(TensorMap)) return unknown;
  TensorMap map;
  std::memcpy(&map, context.parameters.data() + offset, sizeof map);
  Allocation* const tensor = context.memory.find(map.address);
  return tensor != nullptr ? add_source({tensor, {}}) : unknown;
}

void Footprint::add_global_uses(const Step& step, Origins origins) {
  if (step.access.space != Space::global && step.access.space != Space::generic) return;
  const Uses use = use_of(step.access, Space::global);
  if ((origins & unknown) != 0) uses_anywhere_ |= use;
  for (const unsigned source : SetBits{origins & ~unknown}) {
    global_uses_[sources_[source].allocation] |= use;
    // The host's allocations lie side by side, so a small offset leads from one to another.
    if (is_host_memory(sources_[source].allocation)) uses_of_host_memory_ |= use;
  }
}

Footprint::Uses Footprint::of(const Allocation& allocation) const {
  if (is_host_memory(&allocation)) return uses_anywhere_ | uses_of_host_memory_;
  const auto found = global_uses_.find(&allocation);
  return uses_anywhere_ | (found != global_uses_.end() ? found->second : 0);
}

std::vector<Allocation*> Footprint::written_allocations() const {
  std::vector<Allocation*> written;
  for (const Source& source : sources_) {
    const auto found = global_uses_.find(source.allocation);
    if (source.allocation != nullptr && found != global_uses_.end() && (found->second & writes) != 0)
      written.push_back(source.allocation);
  }
  return written;
}

std::vector<Footprint::Uses> Footprint::shared_uses_from(Pc start) const {
  std::vector<Uses> uses(program_.shared.size(), shared_is_unknown_ ? anything : 0);
  if (uses.empty() || shared_is_unknown_) return uses;
  std::set<Pc> seen;
  std::vector<Pc> pending;
  const auto reach = [&](Pc pc) {
    if (seen.insert(pc).second) pending.push_back(pc);
  };
  bool has_returned = false;
  for (reach(start); !pending.empty();) {
    const Segment& segment = program_.segments[pending.back()];
    pending.pop_back();
    for (const Step& step : segment.steps) {
      if (step.kind != Step::Kind::memory || step.access.is_on_barrier() ||
          (step.access.space != Space::shared && step.access.space != Space::generic))
        continue;
      const Origins origins = origins_of_access(step);
      const Uses use = use_of(step.access, Space::shared);
      bool is_placed = false;
      for (const unsigned source : SetBits{origins & ~unknown}) {
        const std::optional<std::uint32_t> variable = sources_[source].shared_variable;
        if (variable) uses[*variable] |= use;
        is_placed |= variable || step.access.space == Space::generic;
      }
      if (is_placed && (origins & unknown) == 0) continue;
      for (Uses& each : uses) each |= use;
    }
    if (!stops_every_thread(program_, segment)) for_each_successor(segment, reach);
    if (segment.exit == Segment::Exit::call) {
      for (const auto& [address, entry] : program_.function_entries) {
        if (segment.callee == no_pc || segment.callee == entry) reach(entry);
      }
    }
    // A barrier inside a function: its callers go on.
    const bool is_callee =
        segment.exit == Segment::Exit::ret && program_.segments[start].start.function != program_.kernel;
    if (is_callee && !std::exchange(has_returned, true)) {
      for (const Segment& caller : program_.segments) {
        if (caller.exit == Segment::Exit::call) reach(caller.taken);
      }
    }
  }
  return uses;
}

}  // namespace warpsim::sim
