#include "sim/run/observation.h"

#include <cstring>

#include "sim/run/warp_state.h"
#include "sim/run/warp_sync.h"

namespace warpsim::sim {

isa::Space space_of(Address generic) { return address::space_of(generic); }

Observation::Observation(Block& block, const Barriers& barriers)
    : block_(block), barriers_(barriers), shown_(block.warps.size()) {}

LaneMask Observation::passing_guard(isa::CodePoint code, unsigned warp, LaneMask lanes) const {
  const std::optional<isa::Operand>& guard = block_.program.module->at(code).guard;
  if (!guard) return lanes;
  LaneMask passing = 0;
  for (const unsigned lane : SetBits{lanes}) {
    const bool holds = read_register(code.function, guard->index, block_.first_thread(warp) + lane) != 0;
    passing |= LaneMask{holds != guard->negated} << lane;
  }
  return passing;
}

std::optional<bool> Observation::run_segment(Pc pc, const ThreadSet& threads, FlowCounts& counts) {
  const Segment& segment = block_.program.segments[pc];
  block_.for_each_warp(threads, [&](unsigned warp, LaneMask) { shown_[warp].running_at = segment.start; });
  block_.clock += segment.instructions;
  if (segment.instructions == 0) {
    for (const Step& step : segment.steps) block_.run(step, threads);
  }
  std::optional<bool> undisturbed;
  auto first = segment.steps.begin();
  for (std::uint32_t done = 0; done < segment.instructions; ++done) {
    const isa::CodePoint code{segment.start.function, segment.start.instruction + done};
    const auto after = std::find_if(first, segment.steps.end(), [&](const Step& step) { return step.code != code; });
    const bool is_last = done + 1 == segment.instructions;
    block_.for_each_warp(threads, [&](unsigned warp, LaneMask lanes) {
      const ThreadSet own = block_.threads_of(warp, lanes);
      WarpEvent event{*this, warp, code, block_.program.module->at(code), lanes, passing_guard(code, warp, lanes), {}};
      tell(&Observer::before_instruction, event);
      accesses_.clear();
      std::for_each(first, after, [&](const Step& step) { block_.run(step, own); });
      if (is_last && segment.ends_with_instruction && segment.exit == Segment::Exit::collective) {
        undisturbed = sync_lanes(block_, pc, block_.passing(segment.last, own)) && undisturbed.value_or(true);
      }
      ++counts.warp_instructions;
      counts.lane_instructions += std::popcount(lanes);
      event.accesses = accesses_;
      tell(&Observer::on_instruction, event);
      if (!is_last) shown_[warp].running_at = isa::CodePoint{code.function, code.instruction + 1};
    });
    first = after;
  }
  return undisturbed;
}

void Observation::end_gang() {
  for (Shown& shown : shown_) shown.running_at.reset();
  for (unsigned index = 0; index < shown_.size(); ++index) {
    const Warp& warp = block_.warps[index];
    Shown& shown = shown_[index];
    if (!shown.stack.empty() && !warp.paths().empty()) shown.stack.back().pc = warp.top().pc;
    if (shown.stack == warp.paths() && shown.waits == warp.waits()) continue;
    shown.stack = warp.paths();
    shown.waits = warp.waits();
    tell(&Observer::on_stack_change, *this, index);
  }
}

void Observation::on_block_start() {
  flights_.reset();
  for (unsigned index = 0; index < shown_.size(); ++index) shown_[index] = {block_.warps[index].paths(), {}, {}};
  tell(&Observer::on_block_start, *this);
}

void Observation::end_block() { tell(&Observer::on_block_end, *this); }

void Observation::before_access(const Access& access) {
  // What a call does with memory is the simulator's own business.
  const isa::Category category = access.step.instruction->category();
  if (category == isa::Category::call || category == isa::Category::leave ||
      access.step.code != shown_[block_.warp_of(access.threads.first())].running_at) {
    return;
  }
  if (access.is_first) {
    if (addresses_.size() == accesses_.size()) addresses_.emplace_back();
    accesses_.push_back({access.form().action, access.form().bytes(), 0,
                         std::span(addresses_[accesses_.size()]).first(block_.warp_size)});
  }
  access.threads.for_each([&](unsigned thread) {
    accesses_.back().lanes |= LaneMask{1} << block_.lane_of(thread);
    addresses_[accesses_.size() - 1][block_.lane_of(thread)] = access.address(thread);
  });
}

void Observation::on_block_barrier(unsigned barrier, std::span<const ThreadPosition> /*places*/) {
  on_barrier_release(barrier, block_.live);
}

void Observation::on_barrier_release(unsigned barrier, const ThreadSet& waiters) {
  std::vector<LaneMask> lanes(shown_.size());
  for (unsigned warp = 0; warp < lanes.size(); ++warp) lanes[warp] = block_.lanes_of(waiters, warp);
  tell(&Observer::on_barrier_release, *this, barrier, std::span<const LaneMask>(lanes));
}

Dim3 Observation::index() const { return block_.context.launch.grid.coordinates(block_.index); }

unsigned Observation::warp_count() const { return shown_.size(); }

std::vector<StackEntry> Observation::stack(unsigned warp) const {
  std::vector<StackEntry> entries = describe_stack(block_, barriers_, warp);
  const std::optional<isa::CodePoint> running_at = shown_[warp].running_at;
  for (auto entry = entries.rbegin(); running_at && entry != entries.rend(); ++entry) {
    if (entry->waiting != Waiting::no || entry->mask != block_.warps[warp].top().mask) continue;
    entry->pc = *running_at;
    break;
  }
  return entries;
}

std::uint64_t Observation::read_register(std::uint32_t function, std::uint32_t reg, unsigned thread) const {
  const std::vector<Value>& values = block_.program.registers[function];
  if (reg >= values.size() || thread >= block_.thread_count) return 0;
  const ValueInfo& value = block_.program.values[values[reg]];
  return block_.read(value.slot, value.width, thread) & ~std::uint64_t{0} >> (64 - value.bits);
}

std::optional<Address> Observation::address_of(std::uint32_t variable, unsigned thread) const {
  const Program& program = block_.program;
  const isa::Variable& declared = program.module->variables[variable];
  const LoadedModule& loaded = *block_.context.launch.module;
  if (loaded.allocation_of(variable) != nullptr)
    return address::generic_base(declared.space) + loaded.address_of(variable);
  const auto placed = program.variable_addresses.find(variable);
  if (placed == program.variable_addresses.end()) return std::nullopt;
  if (declared.space == isa::Space::shared && program.reaches_peers)
    return address::with_rank(placed->second, block_.rank);
  const Value activation = declared.owner ? program.activations[*declared.owner] : no_value;
  if (activation == no_value || space_of(placed->second) != isa::Space::local || thread >= block_.thread_count)
    return placed->second;
  return placed->second + block_.read(program.values[activation].slot, Width::double_word, thread);
}

bool Observation::read_memory(Address address, std::span<std::byte> bytes, unsigned thread) const {
  const auto [region, offset] = block_.memory.locate(isa::Space::generic, address);
  if (region == nullptr || !region->holds(offset, bytes.size()) || thread >= block_.thread_count) return false;
  if (region->allocation != nullptr && region->allocation->freed) return false;
  std::copy_n(region->bytes + offset + std::uint64_t{thread} * region->thread_stride, bytes.size(), bytes.begin());
  return true;
}

std::optional<MemoryPlace> Observation::place_of(Address address) const {
  const auto [region, offset] = block_.memory.locate(isa::Space::generic, address);
  if (region == nullptr || !region->holds(offset, 1)) return std::nullopt;
  return place_in(*region, offset, 1, 1);
}

}  // namespace warpsim::sim
