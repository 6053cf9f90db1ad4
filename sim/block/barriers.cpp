#include "sim/block/barriers.h"

namespace warpsim::sim {
namespace {

constexpr unsigned chunks_per_warpgroup = hardware::threads_per_warpgroup / chunk_lanes;

/// The chunks of the warpgroup that has this one.
std::uint32_t warpgroup_of(unsigned chunk) {
  return ((1U << chunks_per_warpgroup) - 1) << (chunk - chunk % chunks_per_warpgroup);
}

BarrierForm form_of(const Step& step) { return std::bit_cast<BarrierForm>(step.mode); }

}  // namespace

bool is_same_place(const Program& program, const ThreadPosition& a, const ThreadPosition& b) {
  return a.step == b.step && (a.user_call == b.user_call || program.sites[a.step->site].in_user_code);
}

void Barriers::reset() {
  for (const unsigned id : SetBits{std::exchange(in_use_, 0U)}) barriers_[id] = {};
  in_warpgroups_.clear();
}

bool Barriers::pass_together(const Step& step, const ThreadSet& threads, unsigned count) {
  if (count != block_.live_count || step.guard != no_value || !step.results.empty() || in_use_ != 0) return false;
  const Slot id = step.in[BarrierForm::id_source], expected = step.in[BarrierForm::count_source];
  const auto first = [&](Slot slot) { return *slot.in<std::uint32_t>(block_.registers(), 0); };
  if (id.step != 0 || expected.step != 0 || first(id) >= barriers_.size() || first(expected) != 0 ||
      !form_of(step).waits) {
    return false;
  }
  const ThreadPosition place{&step, block_.user_call, threads.first()};
  block_.notify(&Monitor::on_block_barrier, first(id), std::span<const ThreadPosition>(&place, 1));
  return true;
}

void Barriers::arrive(const Step& step, unsigned chunk, ChunkMask lanes) {
  const ChunkReader<std::uint32_t> ids(step.in[BarrierForm::id_source], block_.registers(), chunk);
  while (lanes != 0) {
    const std::uint32_t id = ids[std::countr_zero(lanes)];
    ThreadSet group;
    group.put(chunk, lanes & lanes_where([&](unsigned lane) { return ids[lane] == id; }));
    lanes &= ~group.masks[chunk];
    admit(id, step, group);
    complete_if_full(id);
  }
}

void Barriers::admit(unsigned id, const Step& step, const ThreadSet& threads) {
  const unsigned leader = threads.first(), chunk = leader / chunk_lanes;
  const ChunkMask lanes = threads.masks[chunk];
  auto expected = static_cast<unsigned>(block_.source(step, BarrierForm::count_source, leader));
  if (id >= barriers_.size() || expected % chunk_lanes != 0) {
    Finding fault = block_.finding(FindingKind::trap, Cause::invalid_barrier, {block_.site(step, leader)});
    fault.number = id >= barriers_.size() ? id : expected;
    block_.stop(std::move(fault));
  }
  Barrier& barrier = barriers_[id];
  // No count means the whole block, so such a user may share a round with one that gives the block's size.
  if ((in_use_ >> id & 1) != 0 && (expected == 0) != (barrier.expected == 0)) {
    if (expected != 0) block_.notify(&Monitor::on_barrier_arrival, id, barrier.arriving);
    if (expected == 0) expected = block_.program.chunks * chunk_lanes;
  }
  const ThreadPosition position{&step, block_.user_call, leader};
  block_.notify(&Monitor::on_barrier_reached, id, position, lanes, expected);
  in_use_ |= 1U << id;
  barrier.expected = expected;
  barrier.arriving.add(chunk, lanes);
  if (form_of(step).waits) barrier.waiters.add(chunk, lanes);
  if (!step.results.empty()) {
    const ChunkMask votes = *step.in[BarrierForm::vote_source].in<ChunkMask>(block_.registers(), chunk);
    barrier.ayes += std::popcount(lanes & votes);
    barrier.noes += std::popcount(lanes & ~votes);
  }
  if (expected != 0) return block_.notify(&Monitor::on_barrier_arrival, id, threads);
  const auto is_here = [&](const ThreadPosition& place) { return is_same_place(block_.program, place, position); };
  if (std::ranges::none_of(barrier.places, is_here)) barrier.places.push_back(position);
}

bool Barriers::are_whole_warpgroups(const ThreadSet& threads) const {
  for (const unsigned chunk : threads.chunks()) {
    if ((warpgroup_of(chunk) & ~threads.whole) != 0) return false;
  }
  return in_warpgroups_.empty() || (threads.occupied & in_warpgroups_.occupied) == 0;
}

void Barriers::arrive_in_warpgroup(unsigned chunk, ChunkMask lanes) {
  in_warpgroups_.add(chunk, lanes);
  if ((warpgroup_of(chunk) & ~in_warpgroups_.occupied) != 0) return;
  for (const unsigned warp : SetBits{warpgroup_of(chunk)}) {
    block_.warps[warp].unblock(in_warpgroups_.masks[warp]);
    block_.warps[warp].settle();
    in_warpgroups_.remove(warp, whole_chunk);
  }
}

void Barriers::recheck() {
  for (const unsigned id : SetBits{in_use_}) complete_if_full(id);
}

void Barriers::complete_if_full(unsigned id) {
  Barrier& barrier = barriers_[id];
  const auto is_whole = [&](unsigned chunk) { return (block_.live.mask(chunk) & ~barrier.arriving.mask(chunk)) == 0; };
  if (barrier.expected == 0) {
    if ((block_.live.occupied & ~barrier.arriving.occupied) != 0) return;
    for (const unsigned chunk : block_.live.chunks()) {
      if (!is_whole(chunk)) return;
    }
    return release(id);
  }
  for (const unsigned chunk : barrier.arriving.chunks()) {
    if (!is_whole(chunk)) continue;
    barrier.arriving.remove(chunk, whole_chunk);
    barrier.arrived += chunk_lanes;
    block_.notify(&Monitor::on_chunk_counted, id, chunk);
    if (barrier.arrived >= barrier.expected) release(id);
  }
}

void Barriers::release(unsigned id) {
  Barrier& barrier = barriers_[id];
  if (barrier.expected == 0) barrier.arriving = {};
  // Threads of a group that is not whole yet belong to the barrier's next round.
  ThreadSet released;
  for (const unsigned chunk : barrier.waiters.chunks()) {
    if (barrier.arriving.mask(chunk) != 0) continue;
    released.put(chunk, barrier.waiters.masks[chunk]);
    barrier.waiters.remove(chunk, whole_chunk);
  }
  if (barrier.expected != 0) block_.notify(&Monitor::on_barrier_release, id, released);
  if (barrier.expected == 0)
    block_.notify(&Monitor::on_block_barrier, id, std::span<const ThreadPosition>(barrier.places));

  block_.for_each_warp(released, [&](unsigned index, LaneMask lanes) {
    Warp& warp = block_.warps[index];
    for (const Wait& wait : warp.waits()) {
      const Step& step = block_.program.segments[wait.segment].last;
      if (step.results.empty()) continue;
      using enum BarrierForm::Reduction;
      const BarrierForm::Reduction reduction = form_of(step).reduction;
      const unsigned result = reduction == count ? barrier.ayes
                              : reduction == all ? barrier.noes == 0
                                                 : barrier.ayes != 0;
      for (const unsigned lane : SetBits{wait.lanes & lanes})
        block_.set_result(step, 0, block_.first_thread(index) + lane, result);
    }
    warp.unblock(lanes);
    warp.settle();
  });
  barrier.arrived = barrier.ayes = barrier.noes = 0;
  barrier.places.clear();
  if (barrier.arriving.empty()) in_use_ &= ~(1U << id);
}

void Barriers::describe(const Step& step, unsigned thread, StackEntry& entry) const {
  entry.waiting = Waiting::barrier;
  if (form_of(step).level == BarrierForm::Level::cluster) return block_.cluster.describe(entry);
  if (form_of(step).level == BarrierForm::Level::warpgroup) {
    entry.barrier = StackEntry::warpgroup_barrier;
    entry.arrived = chunk_lanes * std::popcount(in_warpgroups_.occupied & warpgroup_of(thread / chunk_lanes));
    entry.expected = hardware::threads_per_warpgroup;
    return;
  }
  entry.barrier = block_.source(step, BarrierForm::id_source, thread) % barriers_.size();
  const Barrier& barrier = barriers_[entry.barrier];
  entry.arrived = barrier.arrived + barrier.arriving.size();
  entry.expected = barrier.expected != 0 ? barrier.expected : block_.live_count;
}

void Barriers::save_state(std::vector<std::uint64_t>& state) const {
  for (const unsigned id : SetBits{in_use_}) {
    const Barrier& barrier = barriers_[id];
    state.insert(state.end(),
                 {id, barrier.arrived, barrier.expected, barrier.ayes, barrier.noes, barrier.arriving.occupied});
    for (const unsigned chunk : barrier.arriving.chunks()) state.push_back(barrier.arriving.masks[chunk]);
  }
}

}  // namespace warpsim::sim
