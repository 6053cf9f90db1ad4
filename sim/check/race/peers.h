#pragma once

#include "sim/check/race/async_work.h"
#include "sim/check/race/race_judge.h"

namespace warpsim::sim {

/// The order that a cluster's barrier gives, and the rule that a block's shared memory is there only while it runs. An
/// access to a peer's must come after that peer's start and before its end, whichever block happened to run first.
class Peers {
 public:
  Peers(const Block& block, Findings& findings, const Stamps& stamps, HappensBefore& order, const RaceJudge& judge,
        AsyncWork& work, ClusterState& cluster)
      : block_(block),
        findings_(findings),
        stamps_(stamps),
        order_(order),
        judge_(judge),
        work_(work),
        cluster_(cluster) {}

  void start_block();
  void end_block();
  void arrive(const Step& step, const ThreadSet& threads);
  void depart(const ThreadSet& waiters);
  /// One thread's access to a region of another block.
  void note_guest(const PastUse& use, const Region& region, std::uint64_t offset);

 private:
  void report(Cause cause, const ClusterState::Guest& guest);

  const Block& block_;
  Findings& findings_;
  const Stamps& stamps_;
  HappensBefore& order_;
  const RaceJudge& judge_;
  AsyncWork& work_;
  ClusterState& cluster_;
};

}  // namespace warpsim::sim
