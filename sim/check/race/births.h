#pragma once

#include <array>
#include <boost/container/small_vector.hpp>
#include <mutex>
#include <optional>
#include <unordered_map>

#include "sim/check/race/vector_clock.h"

namespace warpsim::sim {

/// When each block made entries for vector clocks. An entry that covers an access was made after it, so a search for
/// one can leave out all that is older. Any number of CPU threads may use it.
class Births {
 public:
  /// The birth of the entries that a block makes at this time of its clock.
  Birth next(std::uint64_t block, std::uint64_t time);
  /// No entry that covers this time of the block is older. None if there is no such entry at all.
  std::optional<Birth> earliest(std::uint64_t block, std::uint64_t time);
  /// For a block that has ended, and whose entries have reached no other.
  void forget(std::uint64_t block);

 private:
  /// The block's entries since the stretch before, and up to a time, are no older than this.
  struct Stretch {
    std::uint64_t until;
    Birth birth;
  };
  struct alignas(64) Shard {
    std::mutex mutex;
    std::unordered_map<std::uint64_t, boost::container::small_vector<Stretch, 2>> by_block;
  };

  Shard& shard_of(std::uint64_t block) { return shards_[block % shards_.size()]; }

  std::atomic<std::uint64_t> count_ = 0;
  std::array<Shard, 16> shards_;
};

}  // namespace warpsim::sim
