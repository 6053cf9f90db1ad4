#include "frontend/trace/launch_recorder.h"

#include <algorithm>

#include "frontend/report/elements.h"
#include "frontend/support/text.h"
#include "frontend/trace/lanes.h"
#include "isa/symbols/names.h"

namespace warpsim::trace {
namespace {

/// Whether `now` is the same path as `before`, perhaps further on or with fewer lanes.
bool continues(const StackEntry& before, const StackEntry& now) {
  return before.reconvergence == now.reconvergence && before.call_depth == now.call_depth &&
         (now.mask & ~before.mask) == 0;
}

/// Splits an access by the variables and buffers that its lanes touch.
void add_accesses(const sim::WarpEvent& event, std::uint32_t part, std::vector<Access>& accesses,
                  const std::function<unsigned(const sim::MemoryPlace&)>& declared_bytes) {
  const sim::BlockView& block = event.block;
  const sim::LaneAccesses& touched = event.accesses[part];
  const bool is_of_mbarrier = event.instruction.category() == isa::Category::async &&
                              !event.instruction.is(isa::Op::cp_async, isa::Op::tensormap, isa::Op::st_async,
                                                    isa::Op::red_async, isa::Op::clusterlaunchcontrol);
  for (sim::LaneMask left = touched.lanes; left != 0; left &= ~accesses.back().lanes) {
    const sim::Address first = touched.addresses[*lanes_of(left)];
    const sim::MemoryPlace place =
        block.place_of(first).value_or(sim::MemoryPlace{.space = sim::space_of(first), .size = touched.bytes});
    Access& access = accesses.emplace_back();
    access.action = is_of_mbarrier ? sim::Action::updates_atomically : touched.action;
    access.part = part;
    access.space = place.space;
    access.name = isa::variable_name(place.name);
    access.base = first - place.offset;
    access.bytes = touched.bytes;
    access.element_bytes = place.element_bytes > 1 ? place.element_bytes : declared_bytes(place);
    if (access.element_bytes == 0) access.element_bytes = touched.bytes;
    for (const unsigned lane : lanes_of(left)) {
      access.offsets[lane] = touched.addresses[lane] - access.base;
      if (access.offsets[lane] < place.size || touched.addresses[lane] == first) access.lanes |= lane_bit(lane);
    }
  }
}

}  // namespace

LaunchRecorder::LaunchRecorder(Launch launch, const ProgramIndex& index, const report::LaunchContext& context,
                               const Filter& filter, Consumer consumer)
    : launch_(std::move(launch)), index_(index), context_(context), filter_(filter), consumer_(std::move(consumer)) {}

void LaunchRecorder::emit(const Event& event) {
  if (filter_.passes(launch_, event)) consumer_(event);
}

void LaunchRecorder::on_block_start(const sim::BlockView& block) {
  blocks_[index_of(block)].resize(block.warp_count());
  emit({.kind = Kind::block, .block = index_of(block)});
  for (unsigned warp = 0; warp < block.warp_count(); ++warp) on_stack_change(block, warp);
}

void LaunchRecorder::on_block_end(const sim::BlockView& block) {
  if (running_ != nullptr && step_.block == index_of(block)) return;  // Its fault is still to be written.
  emit({.kind = Kind::block_end, .block = index_of(block)});
  blocks_.erase(index_of(block));
}

void LaunchRecorder::before_instruction(const sim::WarpEvent& event) {
  step_.block = index_of(event.block);
  step_.warp = event.warp;
  step_.time = time_;
  step_.pc = index_.pc_of(event.code);
  step_.active = event.active;
  step_.executed = event.executed;
  step_.values.clear();
  step_.accesses.clear();
  step_.pipeline.reset();
  running_ = &blocks_.at(step_.block)[event.warp];
  // A call or return that all lanes make changes the call depth without changing the paths.
  if (std::exchange(running_->has_jumped, false)) on_stack_change(event.block, event.warp);
  step_.depth = running_->stack.size();
  if (!running_->stack.empty()) running_->stack.back().pc = step_.pc;
  if (!running_->awaited.empty()) emit_awaited(event, *running_);
}

void LaunchRecorder::emit_awaited(const sim::WarpEvent& event, Warp& warp) {
  sim::LaneMask going_on = event.active;
  // The latest first, because a recursive call returns to the same place as its caller.
  for (auto awaited = warp.awaited.rbegin(); awaited != warp.awaited.rend(); ++awaited) {
    const sim::LaneMask lanes = awaited->lanes & going_on;
    if (awaited->pc + 1 != step_.pc || lanes == 0) continue;
    Event result{Kind::result, step_.block, step_.warp, awaited->time, awaited->pc, step_.depth, lanes, lanes};
    read_values(event, result);
    emit(result);
    awaited->lanes &= ~lanes;
    going_on &= ~lanes;
  }
  std::erase_if(warp.awaited, [](const Awaited& awaited) { return awaited.lanes == 0; });
}

bool LaunchRecorder::may_wait(const sim::WarpEvent& event, const Warp& warp) const {
  const isa::Category category = event.instruction.category();
  if (category == isa::Category::barrier || category == isa::Category::call) return true;
  if (category != isa::Category::collective && category != isa::Category::matrix) return false;
  sim::LaneMask elsewhere = 0;
  for (const StackEntry& entry : warp.stack) elsewhere |= entry.mask & ~event.active;
  if (event.instruction.is(isa::Op::activemask)) return false;
  if (category == isa::Category::matrix || launch_.warp_size > 32) return elsewhere != 0;
  const isa::Operand& members = event.instruction.operands.back();
  for (const unsigned lane : lanes_of(elsewhere != 0 ? event.executed : 0)) {
    const unsigned thread = event.warp * launch_.warp_size + lane;
    const bool in_register = members.kind == isa::Operand::Kind::reg;
    const sim::LaneMask named =
        in_register ? event.block.read_register(event.code.function, members.index, thread) : members.value;
    if ((named & elsewhere) != 0) return true;
  }
  return false;
}

void LaunchRecorder::read_values(const sim::WarpEvent& event, Event& into) const {
  const std::vector<isa::Operand>& sources = index_.result_sources[into.pc];
  const unsigned first_thread = event.warp * launch_.warp_size;
  into.values.resize(sources.size());
  for (std::size_t result = 0; result < sources.size(); ++result) {
    const isa::Operand& source = sources[result];
    const std::uint64_t kept = truncated(~std::uint64_t{0}, index_.program.code[into.pc].results[result].type);
    for (const unsigned lane : lanes_of(into.executed)) {
      const std::uint64_t bits = source.kind == isa::Operand::Kind::reg
                                     ? event.block.read_register(event.code.function, source.index, first_thread + lane)
                                     : source.value;
      into.values[result][lane] = bits & kept;
    }
  }
}

unsigned LaunchRecorder::declared_bytes(const sim::MemoryPlace& place, isa::CodePoint code) {
  const auto [known, is_new] = element_bytes_.try_emplace(place.name);
  if (is_new && place.space == isa::Space::shared && !context_.module.files.empty()) {
    const sim::Site site{.code = code,
                         .source = isa::source_line(context_.module, code, code.function),
                         .frames = isa::inlined_frames(context_.module, code, code.function)};
    sim::MemoryPlace unknown = place;
    unknown.element_bytes = 0;
    known->second = report::element_bytes_of(unknown, {site}, context_);
  }
  return known->second;
}

void LaunchRecorder::on_instruction(const sim::WarpEvent& event) {
  Warp& warp = *std::exchange(running_, nullptr);
  ++time_;
  warp.has_jumped =
      event.instruction.category() == isa::Category::call || event.instruction.category() == isa::Category::leave;
  if (filter_.passes_warp(launch_, step_.block, step_.warp)) {
    step_.executed = event.executed;
    if (event.executed != 0 && !index_.result_sources[step_.pc].empty()) {
      if (may_wait(event, warp)) {
        warp.awaited.push_back({step_.pc, step_.time, event.executed});
      } else {
        read_values(event, step_);
      }
    }
    for (std::uint32_t part = 0; part < event.accesses.size(); ++part)
      add_accesses(event, part, step_.accesses,
                   [&](const sim::MemoryPlace& place) { return declared_bytes(place, event.code); });
    if (const isa::Category category = event.instruction.category();
        category == isa::Category::async || category == isa::Category::matrix) {
      if (Pipeline now = Pipeline::of(event.block, index_); now != warp.pipeline)
        step_.pipeline = warp.pipeline = std::move(now);
    }
    emit(step_);
  }
  emit_findings();
}

void LaunchRecorder::on_stack_change(const sim::BlockView& block, unsigned warp) {
  Event change{.block = index_of(block), .warp = warp};
  if (!filter_.passes_warp(launch_, change.block, warp)) return;
  std::vector<StackEntry> now;
  for (const sim::StackEntry& entry : block.stack(warp)) {
    now.push_back({index_.pc_of(entry.pc), std::nullopt, entry.mask, entry.call_depth, entry.waiting,
                   entry.waiting == sim::Waiting::barrier ? entry.barrier : 0});
    if (entry.reconvergence) now.back().reconvergence = index_.pc_of(*entry.reconvergence);
  }
  std::vector<StackEntry>& before = blocks_.at(change.block)[warp].stack;
  const auto emit_change = [&](Kind kind, std::size_t place, const StackEntry& entry) {
    change.kind = kind;
    change.depth = place + 1;
    change.entry = entry;
    emit(change);
  };
  const std::size_t kept = std::ranges::mismatch(before, now, continues).in1 - before.begin();
  for (std::size_t place = before.size(); place-- > kept;) emit_change(Kind::pop, place, before[place]);
  for (std::size_t place = 0; place < now.size(); ++place) {
    if (place >= kept || now[place] != before[place]) {
      emit_change(place >= kept ? Kind::push : Kind::update, place, now[place]);
    }
  }
  before = std::move(now);
}

void LaunchRecorder::on_barrier_release(const sim::BlockView& block, unsigned barrier,
                                        std::span<const sim::LaneMask> lanes) {
  emit({.kind = Kind::barrier, .block = index_of(block), .barrier = barrier, .released = {lanes.begin(), lanes.end()}});
}

Finding LaunchRecorder::described(const sim::Finding& finding) const {
  Finding result{report::describe(finding, context_)};
  for (const sim::Site& site : finding.sites) {
    result.sites.push_back({linear_index(site.block, launch_.grid), site.warp, site.lane, index_.pc_of(site.code)});
  }
  result.is_suppressed = context_.is_suppressed && context_.is_suppressed(result.diagnostic);
  if (finding.place) {
    result.name = isa::variable_name(finding.place->name);
    result.offset = finding.place->offset;
  }
  return result;
}

void LaunchRecorder::on_finding(const sim::Finding& finding) {
  held_findings_.push_back(described(finding));
  if (running_ == nullptr) emit_findings();
}

void LaunchRecorder::emit_findings() {
  for (Finding& finding : held_findings_) emit({.kind = Kind::finding, .findings = {std::move(finding)}});
  held_findings_.clear();
}

void LaunchRecorder::finish(const sim::LaunchResult& result) {
  using End = sim::LaunchResult::End;
  if (running_ != nullptr && result.end == End::stopped_by_finding) {
    step_.kind = Kind::fault;
    emit(step_);
  }
  emit_findings();
  Event end{.kind = Kind::launch_end};
  end.outcome = result.end == End::finished ? "finished" : result.end == End::interrupted ? "interrupted" : "stopped";
  for (const sim::Finding& finding : result.findings) end.findings.push_back(described(finding));
  emit(end);
}

}  // namespace warpsim::trace
