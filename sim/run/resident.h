#pragma once

#include <deque>
#include <functional>

#include "sim/run/repetition.h"

namespace warpsim::sim {

/// A cluster that has a place on the GPU, and in a plain launch that is one block. It is reused for cluster after
/// cluster. Its blocks take turns in slices, and are probed between those to see whether they only spin.
class Resident {
 public:
  using Outcome = Interpreter::Outcome;
  using GetProbe = std::function<const RepetitionProbe&()>;

  struct Member {
    Member(LaunchContext& context, Cluster& cluster) : interpreter(context, cluster) {}

    Interpreter interpreter;
    Suspect suspect{interpreter};
    std::uint64_t probe_rounds = 0, next_long_probe = 0;
  };

  Resident(LaunchContext& context, const std::function<void(Interpreter&)>& equip);

  /// `position` is the cluster's place in the order of starting.
  void start(std::uint64_t index, std::uint64_t position);
  /// Until it has finished or stopped, spins, or has run for long.
  Outcome run(const GetProbe& probe);
  /// From the outcome of running one of its blocks to the cluster's.
  Outcome note(Member& member, Outcome outcome);
  void settle_sums();

  std::deque<Member>& members() { return members_; }
  /// Those that have not finished.
  const std::vector<Member*>& running() const { return running_; }
  /// The one that gave the last outcome.
  Member& last() const { return *last_; }
  std::uint64_t barrier_rounds() const { return cluster_.rounds(); }

  bool spins = false;

 private:
  template <class Run>
  Outcome take_turns(Run&& run);
  Outcome run_probe(const RepetitionProbe& probe, Member& member);

  const LaunchContext& context_;
  Cluster cluster_;
  std::deque<Member> members_;
  std::vector<Member*> running_;
  Member* last_ = nullptr;
};

}  // namespace warpsim::sim
