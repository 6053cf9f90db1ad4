#pragma once

#include <deque>

#include "sim/check/race/cluster_state.h"

// The simulator makes a bulk copy or a product at once, but a GPU may touch its operands at any time until a wait
// observes its end. So an end is an entry of its own in the vector clocks. A wait gives it to its thread, or to the
// phase of an mbarrier, and from there it spreads as all order does.
namespace warpsim::sim {

/// The groups of a block's bulk copies and products, and who has seen them end.
class AsyncWork {
 public:
  AsyncWork(const Block& block, const Stamps& stamps, HappensBefore& order)
      : block_(block), stamps_(stamps), order_(order) {}

  void start_block();
  void commit_copies(const ThreadSet& threads);
  void await_copies(const ThreadSet& threads, unsigned groups_left, bool only_reads);
  void start_products(const ThreadSet& threads);
  void commit_products(const ThreadSet& threads);
  void await_products(const ThreadSet& threads, unsigned groups_left);

  /// How many products the warp has started, and how many of them it has seen end.
  std::uint64_t products_started(unsigned warp) const { return warps_[warp].started; }
  std::uint64_t products_ended(unsigned warp) const { return warps_[warp].ended; }

  /// Whether the thread comes after the end of some work, which may be another block's.
  bool has_ended(const PastUse& work, unsigned thread);

 private:
  struct ProductGroup {
    std::uint64_t products, time;
  };
  struct WarpProducts {
    std::uint64_t started = 0, ended = 0;
    std::deque<ProductGroup> groups;
  };

  const Block& block_;
  const Stamps& stamps_;
  HappensBefore& order_;
  std::unordered_map<unsigned, std::deque<std::uint64_t>> copy_groups_;  // By thread: when each was committed.
  std::vector<WarpProducts> warps_;
  // By warpgroup and the product's parity: when its last warp started it. No warp is two products ahead of another.
  std::vector<std::array<std::uint64_t, 2>> product_times_;
};

}  // namespace warpsim::sim
