#pragma once

#include "sim/check/race/cluster_state.h"

namespace warpsim::sim {

/// Bulk copies and products reach shared memory by another path than loads and stores, which PTX calls the async proxy.
/// They see a plain store only if a `fence.proxy.async` comes after that store and before them, in any thread.
class ProxyFences {
 public:
  ProxyFences(const Block& block, HappensBefore& order, ClusterState& cluster)
      : block_(block), order_(order), cluster_(cluster) {}

  void start_block() { cluster_.members[block_.rank].fences.assign(block_.warps.size(), {}); }
  /// The block's clock must have ticked for it.
  void add(const ThreadSet& threads);
  /// Those of the `lanes` that made an earlier access with no such fence between it and what `thread` does now.
  LaneMask unfenced(const Moment& earlier, LaneMask lanes, unsigned thread);

 private:
  LaneMask not_fenced_by(unsigned rank, unsigned warp, const Moment& earlier, LaneMask lanes, unsigned thread);

  const Block& block_;
  HappensBefore& order_;
  ClusterState& cluster_;
};

}  // namespace warpsim::sim
