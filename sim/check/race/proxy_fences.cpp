#include "sim/check/race/proxy_fences.h"

namespace warpsim::sim {

void ProxyFences::add(const ThreadSet& threads) {
  block_.for_each_warp(threads, [&](unsigned warp, LaneMask lanes) {
    cluster_.members[block_.rank].fences[warp].push_back({order_.now(), lanes, order_.known_to(warp, lanes)});
  });
}

// A later fence knows more, so the search goes from the newest back.
LaneMask ProxyFences::not_fenced_by(unsigned rank, unsigned warp, const Moment& earlier, LaneMask lanes,
                                    unsigned thread) {
  const std::uint64_t block = block_.cluster.block(rank).index;
  std::vector<ClusterState::ProxyFence>& fences = cluster_.members[rank].fences[warp];
  for (auto fence = fences.rbegin(); fence != fences.rend() && lanes != 0; ++fence) {
    if (block == earlier.block && fence->time <= earlier.time) break;
    const LaneMask seen = fence->lanes & ~order_.unordered({block, fence->time, warp}, fence->lanes, thread);
    // A lane's own fence counts only if that lane is the one that has passed it on.
    const LaneMask own = block == earlier.block && warp == earlier.warp ? fence->lanes : 0;
    // Or if `thread` has fenced along with it: what it had learnt by then, its own fence covers.
    const unsigned lane = block_.lane_of(thread);
    const bool is_joint = rank == block_.rank && thread - lane == block_.first_thread(warp) && (own >> lane & 1) != 0;
    lanes &= ~(is_joint ? own : own & seen);
    if (seen != 0 && (lanes & ~own) != 0)
      lanes = (lanes & own) | order_.not_covered(fence->known, earlier, lanes & ~own);
  }
  return lanes;
}

LaneMask ProxyFences::unfenced(const Moment& earlier, LaneMask lanes, unsigned thread) {
  // Mostly the lanes have fenced for themselves.
  if (earlier.block == block_.index) lanes = not_fenced_by(block_.rank, earlier.warp, earlier, lanes, thread);
  for (unsigned rank = 0; rank < block_.cluster.size(); ++rank) {
    for (unsigned warp = 0; warp < block_.warps.size() && lanes != 0; ++warp)
      lanes = not_fenced_by(rank, warp, earlier, lanes, thread);
  }
  return lanes;
}

}  // namespace warpsim::sim
