#pragma once

#include <map>
#include <unordered_map>

#include "sim/check/race/happens_before.h"
#include "sim/check/race/shadow.h"

namespace warpsim::sim {

/// An access that may still race with asynchronous work or with another block of the cluster.
struct PastUse {
  /// What shows that it is over.
  enum class End : std::uint8_t {
    at_once,     ///< A plain access.
    on_barrier,  ///< A phase of `barrier`.
    bulk_group,  ///< A wait by its thread.
    product,     ///< A wait by a warp of its warpgroup.
  };

  Visit visit;
  std::uint32_t barrier = 0;
  std::uint16_t bytes = 0xffff;  ///< A bit for each of a unit's.
  End end = End::at_once;
  bool is_atomic = false, is_remote = false;

  bool writes() const { return (visit.stamp & Stamps::writes) != 0; }
  bool conflicts_with(const PastUse& other) const { return (writes() || other.writes()) && (bytes & other.bytes) != 0; }
};

/// What the race checker's monitors of one cluster know of each other.
struct ClusterState {
  /// Asynchronous work touches shared memory in aligned units of this size.
  static constexpr unsigned unit_bytes = 16;

  /// A `fence.proxy.async` by some lanes of a warp, with all that came before it.
  struct ProxyFence {
    std::uint64_t time;
    LaneMask lanes;
    VectorClock known;
  };
  /// A thread's latest access, from one site, to another block's shared memory.
  struct Guest {
    PastUse use;
    std::uint64_t round;  ///< Of the cluster's barrier: the first that it comes before.
    const Region* region;
    std::uint64_t offset;
  };
  struct Member {
    HappensBefore* order = nullptr;
    std::vector<std::vector<PastUse>> units;
    std::vector<std::vector<ProxyFence>> fences;              ///< By warp, oldest first.
    std::map<std::pair<Stamp, std::uint32_t>, Guest> guests;  ///< By thread and site, and by mbarrier.
    std::unordered_map<Address, Visit> barrier_setups;        ///< Those that some thread may not be ordered after.
  };
  /// What the arrivals of one round of the cluster's barrier pass on.
  struct Round {
    VectorClock known;
    HappensBefore::Released fenced;
  };

  explicit ClusterState(const Block& block) : members(block.cluster.size()) {}

  std::vector<Member> members;  ///< By rank.
  std::array<Round, 2> rounds;  ///< By parity: a round cannot end before all have left the one before.
};

}  // namespace warpsim::sim
