#pragma once

#include <vector>

#include "sim/check/race/byte_ranges.h"
#include "sim/check/race/shared_epochs.h"
#include "sim/check/race/stamps.h"

// Nearly all accesses to shared memory are ordered by the next barrier, and never needed again. So they are not
// recorded but only logged, while two cheap tests show that none of them races:
//
// 1. A read outside the ranges that have been written needs no look at its lanes. That is the usual read of a tile.
// 2. Otherwise the lanes are compared with SharedEpochs. A read is entered there only when a write comes near it.
//
// The invariant: no two held accesses conflict unless they are ordered. When a test cannot show that for a new access,
// the log is played into the shadow, which gives the verdict. So the tests may be as cautious as they like.

namespace warpsim::sim {

class HeldAccesses {
 public:
  HeldAccesses(const Block& block, const HappensBefore& order);

  /// `skew` is the place of the region in the block's shared memory. If false, `release` must come next.
  bool hold(const Access& access, std::uint64_t skew, Stamp stamp, std::uint64_t time);

  /// Calls `record(access, stamp)` for each that is held, in order. No more are held until `forget`.
  template <class Record>
  void release(Record&& record) {
    for (const Held& held : held_) {
      Access access(*held.step, *held.region, held.threads, held.origin, offsets_of(held));
      access.shape = held.consecutive != 0 ? Shape::consecutive : Shape::scattered;
      record(access, held.stamp);
    }
    held_.clear();
    is_open_ = false;
  }

  /// Everything in shared memory is ordered now.
  void forget();

 private:
  struct Held {
    const Step* step;
    const Region* region;
    std::uint64_t origin, skew;
    Stamp stamp;
    ByteRanges::Range range;
    std::uint32_t consecutive;
    std::size_t first_offset;  // In `offsets_`, that of its first chunk.
    ThreadSet threads;
  };

  /// By thread.
  const std::int32_t* offsets_of(const Held& held) const {
    return offsets_.data() + (held.first_offset - *held.threads.chunks() * chunk_lanes);
  }
  SharedEpochs::Lanes lanes_of(const Held& held) const;
  void drop_ordered();
  void enter_reads_under(const ByteRanges::Range& write);
  void keep(const Access& access, std::uint64_t skew, Stamp stamp, const ByteRanges::Range& range);

  const HappensBefore& order_;
  const bool is_allowed_;
  bool is_open_ = false;
  SharedEpochs epochs_;

  std::vector<Held> held_;  // Oldest first.
  std::vector<std::int32_t> offsets_;
  std::size_t offsets_used_ = 0;
  std::vector<std::uint32_t> unentered_;  // The reads that the epochs lack, as indices into `held_`.
  ByteRanges written_, read_unentered_;
};

}  // namespace warpsim::sim
