#pragma once

#include <deque>
#include <map>
#include <set>

#include "sim/block/block.h"
#include "sim/observer.h"

namespace warpsim::sim {

/// Keeps a block's asynchronous work for observers to see. The simulator does such work at once, so it is "in flight"
/// from its start until some thread of the block has waited for it. This judges nothing.
class Flights {
 public:
  explicit Flights(Block& block) : block_(block) {}

  void reset();
  void start(const BulkAccess& access);
  void follow(AsyncEvent event, const Step& step, unsigned thread);
  /// After an access that may have been to an mbarrier.
  void follow(const Access& access);

  std::vector<Flight> list() const;
  std::vector<BarrierPhase> phases() const;

 private:
  struct Pending : Flight {
    bool is_product;
    std::uint64_t turn;  // Its barrier's phase, or else its warp's group.
  };

  std::uint64_t phase_of(Address barrier) const { return block_.cluster.history_of(barrier)->phases; }

  Block& block_;
  std::deque<Pending> pending_;
  std::set<Address> barriers_;
  std::map<std::pair<unsigned, bool>, std::uint64_t> groups_;  // Committed, by warp and whether they are of products.
};

}  // namespace warpsim::sim
