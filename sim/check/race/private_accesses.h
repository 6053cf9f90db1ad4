#pragma once

#include <vector>

#include "sim/block/block.h"
#include "sim/check/race/shadow.h"

namespace warpsim::sim {

/// The cheapest case of HeldAccesses, which comes before it: a few shared accesses between two barriers, in which no
/// word is touched by two threads. A step of a reduction or of a sorting network is like that.
class PrivateAccesses {
 public:
  explicit PrivateAccesses(const Block& block);

  /// `skew` is the place of the region in the block's shared memory. If false, `release` must come next.
  bool hold(const Access& access, std::uint64_t skew, Stamp stamp);

  /// Calls `record(access, stamp)` for each that is held, in order. No more are held until `forget`.
  template <class Record>
  void release(Record&& record) {
    for (std::size_t index = 0; index < held_count_; ++index) {
      const Held& held = held_[index];
      is_shared_site_[held.step->site] = true;
      Access access(*held.step, *held.region, held.threads, held.origin, offsets_of(index));
      access.shape = held.shape;
      access.begin = held.begin;
      access.end = held.end;
      record(access, held.stamp);
    }
    held_count_ = 0;
    is_open_ = false;
  }

  /// Everything in shared memory is ordered now.
  void forget();

 private:
  struct Held {
    const Step* step;
    const Region* region;
    std::uint64_t origin, begin, end;
    Stamp stamp;
    Shape shape;
    ThreadSet threads;
  };
  /// Copies the offsets and marks the words. False if another thread has one already.
  using Claim = bool (*)(const Access& access, std::uint32_t* owners, std::uint32_t era, std::int32_t* copy);

  static constexpr std::size_t most_held = 16;

  std::int32_t* offsets_of(std::size_t index) { return &offsets_[index * offsets_per_access_]; }

  const Claim claim_;
  const std::size_t offsets_per_access_;
  std::vector<std::uint32_t> owners_;  // By word: an era plus a thread.
  std::uint32_t era_;
  bool is_open_ = true;
  std::array<Held, most_held> held_;
  std::size_t held_count_ = 0;
  std::vector<std::int32_t> offsets_;
  std::vector<std::uint8_t> is_shared_site_;  // Holding its accesses has been in vain before.
};

}  // namespace warpsim::sim
