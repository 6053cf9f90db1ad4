#include "sim/block/block.h"

#include <cstring>

#include "sim/block/special_registers.h"

namespace warpsim::sim {
namespace {

void fill_chunk(std::byte* words, Width width, std::uint64_t bits) {
  if (width == Width::bit) *reinterpret_cast<ChunkMask*>(words) = bits != 0 ? whole_chunk : 0;
  if (width == Width::word) std::fill_n(reinterpret_cast<std::uint32_t*>(words), chunk_lanes, bits);
  if (width == Width::double_word) std::fill_n(reinterpret_cast<std::uint64_t*>(words), chunk_lanes, bits);
}

}  // namespace

Block::Block(LaunchContext& shared, Cluster& home)
    : context(shared),
      program(shared.program),
      cluster(home),
      rank(home.add(*this)),
      thread_count(shared.launch.block.volume()),
      warp_size(shared.options.warp_size),
      warp_shift(std::countr_zero(warp_size)),
      warps((thread_count + warp_size - 1) / warp_size),
      memory(shared, home, rank),
      findings(shared),
      registers_(program.register_bytes) {
  for (unsigned thread = 0; thread < thread_count; ++thread) all_threads.insert(thread);
  for (const Value input : program.inputs) {
    const ValueInfo& value = program.values[input];
    if (value.life == ValueInfo::Life::block) block_inputs_.push_back(&value);
    fill_input(value);
  }
  run_fixed(program.launch_steps);
}

void Block::reset(std::uint64_t block_index, bool warps_have_moved) {
  index = block_index;
  live = all_threads;
  live_count = thread_count;
  clock = 0;
  watch_steps = false;
  for (unsigned warp = 0; warps_have_moved && warp < warps.size(); ++warp)
    warps[warp].reset(lanes_of(all_threads, warp), program.entry);
  memory.reset();
  for (const ValueInfo* value : block_inputs_) fill_input(*value);
  run_fixed(program.block_steps);
  for (const Value value : program.unset_values) {
    const Slot slot = program.values[value].slot;
    std::memset(registers() + slot.offset, 0, std::size_t{slot.step} * program.chunks);
  }
  consult(&Monitor::on_block_start);
}

void Block::fill_input(const ValueInfo& value) {
  const auto name = static_cast<isa::SpecialRegister>(value.number);
  if (value.life == ValueInfo::Life::thread) {
    for (unsigned thread = 0; thread < thread_count; ++thread) {
      write_value(value.slot, value.width, registers(), thread, special_register(name, *this, thread));
    }
    return;
  }
  std::uint64_t bits = value.source == ValueInfo::Source::special ? special_register(name, *this, 0) : value.number;
  if (value.source == ValueInfo::Source::parameter) {
    const unsigned unused = 64 - 8 * isa::bytes_of(value.type);
    bits = 0;
    std::memcpy(&bits, context.parameters.data() + value.number, isa::bytes_of(value.type));
    if (isa::is_signed(value.type)) bits = static_cast<std::int64_t>(bits << unused) >> unused;
  }
  fill_chunk(registers() + value.slot.offset, value.width, bits);
}

void Block::run_fixed(const std::vector<Step>& steps) {
  ThreadSet one_chunk;
  one_chunk.put(0, whole_chunk);
  for (const Step& step : steps)
    step.handler(step, step.out[0].step == 0 ? one_chunk : all_threads, registers(), *this);
}

void Block::run_guarded(const Step& step, const ThreadSet& active) {
  const ThreadSet executed = passing(step, active);
  if (watch_steps) notify(&Monitor::before_step, step, active, executed);
  if (executed.empty()) return;
  step.handler(step, executed, registers(), *this);
  if (watch_steps) notify(&Monitor::after_step, step, executed);
}

void Block::set_result(const Step& step, unsigned position, unsigned thread, std::uint64_t bits) {
  write_value(step.out[position], program.values[step.results[position]].width, registers(), thread, bits);
}

LaneMask Block::member_mask(const Step& step, unsigned thread) const {
  const LaneMask mask = source(step, step.sources.size() - 1, thread);
  if (warp_size <= chunk_lanes || program.values[step.sources.back()].width == Width::double_word) return mask;
  return mask == whole_chunk ? ~LaneMask{0} : mask << (thread & chunk_lanes);
}

Site Block::site(isa::CodePoint code, unsigned thread, std::uint32_t through_call, std::uint64_t in_block) const {
  isa::SourceLine source = isa::source_line(*program.module, code, program.kernel);
  std::vector<isa::CallFrame> frames = isa::inlined_frames(*program.module, code, program.kernel);
  for (std::uint32_t chain = through_call; chain != 0; chain = program.user_calls[chain].caller) {
    const isa::CodePoint call = program.user_calls[chain].call;
    std::ranges::move(isa::inlined_frames(*program.module, call, program.kernel), std::back_inserter(frames));
    if (source.in_user_code) continue;
    if (isa::SourceLine line = isa::source_line(*program.module, call, program.kernel); line.in_user_code)
      source = std::move(line);
  }
  return {.code = code,
          .source = std::move(source),
          .ptx_line = program.module->at(code).line,
          .block = context.launch.grid.coordinates(in_block),
          .thread = context.launch.block.coordinates(thread),
          .warp = warp_of(thread),
          .lane = lane_of(thread),
          .frames = std::move(frames)};
}

Site Block::site(const Step& step, unsigned thread) const {
  Site found = site(step.code, thread, user_call, index);
  found.action = step.access.action;
  return found;
}

Finding Block::finding(FindingKind kind, Cause cause, std::vector<Site> sites, Severity severity) const {
  return {.kind = kind,
          .severity = severity,
          .cause = cause,
          .kernel = program.module->functions[program.kernel].name,
          .sites = std::move(sites),
          .warp_size = warp_size};
}

void Block::stop(Finding reason) {
  fault = std::move(reason);
  findings.announce(*fault);
  throw LaunchStopped{};
}

void Block::evaluate(const Step& step, const ThreadSet& threads, std::byte* scratch) const {
  // Every handler takes the block, but those of such steps never use it.
  step.handler(step, threads, scratch, const_cast<Block&>(*this));
}

}  // namespace warpsim::sim
