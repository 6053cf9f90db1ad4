#pragma once

#include "sim/check/race/peers.h"
#include "sim/check/race/proxy_fences.h"

// Cells serve one block's plain accesses, and forget them at each barrier. Asynchronous work and the other blocks of a
// cluster need more, so a kernel that has either also keeps a list of past uses for every 16 bytes of shared memory. A
// tile then costs a quarter of the look-ups that its words would.
//
// A use replaces those of its own thread and kind, and an asynchronous write replaces all, since whatever comes after
// its end comes after them too.
namespace warpsim::sim {

class UnitHistory {
 public:
  UnitHistory(const Block& block, const Stamps& stamps, HappensBefore& order, RaceJudge& judge, AsyncWork& work,
              ProxyFences& fences, Peers& peers, ClusterState& cluster)
      : block_(block),
        stamps_(stamps),
        order_(order),
        judge_(judge),
        work_(work),
        fences_(fences),
        peers_(peers),
        cluster_(cluster) {}

  void start_block();
  /// Judges and records an access to shared memory. Pairs of the owner's plain accesses are left to the cells.
  /// `stamp` lacks the thread.
  void record(const Access& access, Stamp stamp);
  void record(const BulkAccess& access, Stamp stamp);

 private:
  /// A thread comes after an earlier use, which stays true.
  struct Clearance {
    Visit visit{};
    std::uint32_t barrier = 0;
    std::uint16_t thread = 0;
    bool is_fenced = false;
  };

  std::vector<PastUse>* units_of(const Region& region);
  void record_unit(std::vector<PastUse>& uses, const PastUse& use, const Region& region, std::uint64_t offset,
                   const Access* plain);
  void judge(const PastUse& earlier, const PastUse& use, const Region& region, std::uint64_t offset,
             const Access* plain);
  /// With the earlier lanes that it is about.
  std::optional<Cause> cause_of_race(const PastUse& earlier, LaneMask& lanes, unsigned thread, bool needs_fence);
  bool is_copy_of_own_warpgroup(const PastUse& earlier, const PastUse& use) const;
  bool needs_proxy_fence(const PastUse& earlier, const PastUse& use) const;
  /// Takes out of an earlier use the lanes for which the new one can stand.
  void replace(PastUse& earlier, const PastUse& use) const;

  const Block& block_;
  const Stamps& stamps_;
  HappensBefore& order_;
  RaceJudge& judge_;
  AsyncWork& work_;
  ProxyFences& fences_;
  Peers& peers_;
  ClusterState& cluster_;
  std::vector<Clearance> clearances_;  // A cache, since the units of a tile mostly have the same past.
};

}  // namespace warpsim::sim
