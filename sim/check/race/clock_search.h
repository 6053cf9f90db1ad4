#pragma once

#include <boost/container/static_vector.hpp>
#include <span>
#include <vector>

#include "sim/check/race/births.h"

namespace warpsim::sim {

/// Asks which of some lanes' accesses, all made at one time, a vector clock covers.
struct ClockQuery {
  /// An entry with key `first + n` speaks of lane n. If there is only one key, it speaks of all the lanes.
  struct Keys {
    std::uint64_t first;
    unsigned count = 1;
    bool by_lane = false;
    Address address = 0;
  };

  std::uint64_t block, time;
  LaneMask lanes;  ///< Those that are not covered yet.
  boost::container::static_vector<Keys, 4> keys;
  ClockEntry last_found{};
};

/// Reads lazy vector clocks, by a breadth-first search of their graph. Three things keep that short. Data mostly comes
/// straight from the thread that released it, whose entry is a few nodes away. Nodes that are older than the access are
/// left out. And an entry that was found far away is copied to the root, from where the next release hands it on.
class ClockSearch {
 public:
  explicit ClockSearch(Births& births) : births_(births) {}

  /// Takes the lanes that any of the clocks covers out of the query.
  void run(std::span<VectorClock* const> clocks, ClockQuery& query);

 private:
  struct Step {
    const VectorClock::Node* node;
    VectorClock* from;
  };
  struct Seen {
    const VectorClock::Node* node = nullptr;
    std::uint64_t search = 0;
  };

  bool is_new(const VectorClock::Node* node);

  Births& births_;
  std::vector<Step> queue_;
  std::vector<Seen> seen_;  // A hash table. Slots of earlier searches count as free.
  std::size_t seen_count_ = 0;
  std::uint64_t search_ = 0;
};

}  // namespace warpsim::sim
