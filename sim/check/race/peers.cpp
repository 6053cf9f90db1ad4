#include "sim/check/race/peers.h"

namespace warpsim::sim {

void Peers::start_block() {
  cluster_.members[block_.rank].guests.clear();
  cluster_.rounds = {};
  // A peer may hand this block's entries on to other clusters.
  if (block_.cluster.size() > 1) order_.note_publication();
}

// The memory lasts until the last thread exits, so it is enough that any one has waited.
void Peers::end_block() {
  const auto& guests = cluster_.members[block_.rank].guests;
  if (guests.empty()) return;
  order_.pass_block_barrier({});
  for (const auto& [key, guest] : guests) {
    const Visit& visit = guest.use.visit;
    const bool is_over =
        guest.use.end != PastUse::End::at_once
            ? work_.has_ended(guest.use, 0)
            : guest.round <= block_.cluster.last_round_seen(block_.rank) ||
                  order_.unordered(judge_.moment_of(visit.stamp, *guest.region, 0), visit.lanes, 0) == 0;
    if (!is_over) report(Cause::peer_exited, guest);
  }
}

// A relaxed arrival passes on only what has been fenced.
void Peers::arrive(const Step& step, const ThreadSet& threads) {
  ClusterState::Round& round = cluster_.rounds[block_.cluster.rounds() % 2];
  if (order_.may_release()) {
    VectorClock last;
    threads.for_each([&](unsigned thread) {
      const VectorClock fenced = order_.released_by(thread, {}).to_device;
      if (!fenced.is_same_as(std::exchange(last, fenced))) round.fenced |= {fenced, fenced};
    });
  }
  // CUB counts on the barrier of a lone block being that block's own, which orders memory however it is spelt.
  if (step.instruction->has(Modifier::relaxed) && block_.cluster.size() > 1) return;
  block_.for_each_warp(threads, [&](unsigned warp, LaneMask lanes) { round.known |= order_.known_to(warp, lanes); });
}

void Peers::depart(const ThreadSet& waiters) {
  const ClusterState::Round& round = cluster_.rounds[(block_.cluster.rounds() - 1) % 2];
  order_.acquire(waiters, round.known | round.fenced.to_device);
  order_.take_over(waiters, round.fenced);
}

void Peers::note_guest(const PastUse& use, const Region& region, std::uint64_t offset) {
  const Cluster& cluster = block_.cluster;
  const unsigned lane = std::countr_zero(use.visit.lanes), thread = stamps_.thread(use.visit.stamp) + lane;
  const Block& host = cluster.block(block_.rank_of(region));
  const ClusterState::Guest guest{use, cluster.next_round(block_.rank, thread), &region, offset};
  const isa::Instruction& instruction = *stamps_.step(use.visit.stamp).instruction;
  if (instruction.space() == isa::Space::shared && !instruction.has(Modifier::shared_cluster))
    return report(Cause::peer_out_of_window, guest);
  if (cluster.last_round_seen(block_.rank) == 0 && !order_.knows_of(thread, host.index))
    return report(Cause::peer_not_started, guest);
  if (host.live_count == 0) return report(Cause::peer_exited, guest);
  const Stamp who_and_what = (use.visit.stamp + stamps_.by_thread(lane)) & (stamps_.who() | stamps_.what());
  cluster_.members[host.rank].guests.insert_or_assign({who_and_what, use.barrier}, guest);
}

void Peers::report(Cause cause, const ClusterState::Guest& guest) {
  const Stamp stamp = guest.use.visit.stamp + stamps_.by_thread(std::countr_zero(guest.use.visit.lanes));
  findings_.report({cause, stamp & stamps_.what()}, 1, [&] {
    Finding finding = block_.finding(FindingKind::out_of_bounds, cause, {judge_.site_of(stamp)});
    const AccessForm& form = stamps_.step(stamp).access;
    finding.place = place_in(*guest.region, guest.offset, form.bytes(), form.element_bytes);
    finding.number = block_.rank_of(*guest.region);
    return finding;
  });
}

}  // namespace warpsim::sim
