#include "sim/block/cluster.h"

#include "sim/block/block.h"

namespace warpsim::sim {

unsigned Cluster::add(Block& block) {
  members_.push_back({&block});
  return size() - 1;
}

void Cluster::forget() {
  for (Member& member : members_) member = {member.block};
  histories_.clear();
  rounds_ = events_ = 0;
  has_arrivals_ = false;
}

void Cluster::arrive(Block& block, const Step& step, const ThreadSet& threads) {
  Member& member = members_[block.rank];
  for (const unsigned chunk : threads.chunks()) {
    if (const ChunkMask again = member.arrived.mask(chunk) & threads.masks[chunk]; again != 0) {
      Finding fault = block.finding(FindingKind::trap, Cause::invalid_operand,
                                    {block.site(step, chunk * chunk_lanes + std::countr_zero(again))});
      fault.text = "the thread has arrived at the cluster's barrier already, and has not waited since";
      block.stop(std::move(fault));
    }
    member.arrived.add(chunk, threads.masks[chunk]);
    member.may_pass.remove(chunk, threads.masks[chunk]);
  }
  block.notify(&Monitor::on_async_event, AsyncEvent::cluster_arrival, step, threads);
  has_arrivals_ = true;
  ++events_;
  complete_if_full();
}

void Cluster::wait(Block& block, const ThreadSet& threads) {
  Member& member = members_[block.rank];
  for (const unsigned chunk : threads.chunks()) member.waiting.add(chunk, threads.masks[chunk]);
  ++events_;
  release(member);
}

void Cluster::complete_if_full() {
  const auto is_in = [](const Member& member) {
    return member.block->live_count == 0 || member.arrived.includes(member.block->live);
  };
  if (!std::ranges::all_of(members_, is_in)) return;
  ++rounds_;
  ++events_;
  has_arrivals_ = false;
  for (Member& member : members_) {
    member.may_pass = member.arrived;
    member.arrived.clear();
    release(member);
  }
}

void Cluster::release(Member& member) const {
  ThreadSet released;
  for (const unsigned chunk : member.waiting.chunks()) {
    released.put(chunk, member.waiting.masks[chunk] & member.may_pass.mask(chunk));
    member.waiting.remove(chunk, released.masks[chunk]);
    member.may_pass.remove(chunk, released.masks[chunk]);
  }
  if (released.empty()) return;
  member.last_round_seen = rounds_;
  Block& block = *member.block;
  block.notify(&Monitor::on_cluster_release, released);
  block.for_each_warp(released, [&](unsigned warp, LaneMask lanes) {
    block.warps[warp].unblock(lanes);
    block.warps[warp].settle();
  });
}

void Cluster::describe(StackEntry& entry) const {
  entry.barrier = StackEntry::cluster_barrier;
  for (const Member& member : members_) {
    if (member.block->live_count == 0) continue;
    entry.expected += member.block->live_count;
    for (const unsigned chunk : member.arrived.chunks())
      entry.arrived += lane_count(member.arrived.masks[chunk] & member.block->live.mask(chunk));
  }
}

void Cluster::note_setup(Address barrier) {
  histories_[barrier] = {};
  ++events_;
}

void Cluster::note_supply(Address barrier, const ThreadPosition& position, std::uint64_t block, bool ends_phase) {
  BarrierHistory& history = histories_[barrier];
  history.phases += ends_phase ? 1 : 0;
  const auto is_same = [&](const BarrierHistory::Supplier& known) { return known.position.key() == position.key(); };
  if (std::ranges::none_of(history.suppliers, is_same)) history.suppliers.push_back({position, block});
  ++events_;
}

const Cluster::BarrierHistory* Cluster::history_of(Address barrier) const {
  const auto found = histories_.find(barrier);
  return found != histories_.end() ? &found->second : nullptr;
}

}  // namespace warpsim::sim
