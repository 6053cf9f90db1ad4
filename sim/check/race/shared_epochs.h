#pragma once

#include "sim/check/race/happens_before.h"
#include "sim/memory/pages.h"

namespace warpsim::sim {

/// The last write and the last reads of each granule of a block's shared memory, as FastTrack's epochs: a time and a
/// thread in 32 bits. They know only program order, floors and `__syncwarp`, and no sites. So they can show that
/// accesses do not race, but not that they do.
class SharedEpochs {
 public:
  /// Some threads' accesses, which lie at `start` plus their offsets in the block's shared memory.
  struct Lanes {
    const ThreadSet& threads;
    const std::int32_t* offsets;
    std::uint64_t start, time;
    unsigned bytes;
    std::uint32_t consecutive;  ///< The chunks in which each half has consecutive addresses, idle lanes too.
  };

  SharedEpochs(const Block& block, const HappensBefore& order);

  /// Everything up to now is ordered, or belongs to a block that has ended.
  void restart();
  /// False once the time since `restart` is too long for an epoch.
  bool has_room() const { return order_.now() - start_ + elapsed_ < last_time; }

  /// Whether each lane comes after the last write of its bytes.
  bool follow_writes(const Lanes& lanes) { return run(follow_writes_, lanes); }
  void enter_reads(const Lanes& lanes) {
    has_reads_ = true;
    run(enter_reads_, lanes);
  }
  /// False unless each lane comes after all that has been entered for its bytes.
  bool enter_writes(const Lanes& lanes) { return run(enter_writes_, lanes); }

  struct Pass;

 private:
  using Code = bool (*)(const Pass&);
  static constexpr std::uint32_t last_time = (1U << 20) - 2;

  bool run(Code code, const Lanes& lanes);

  const Block& block_;
  const HappensBefore& order_;
  const Code follow_writes_, enter_reads_, enter_writes_;
  const unsigned granule_shift_;  // A granule is as large as the kernel's smallest access, and at most a word.
  const std::size_t granules_;
  Pages writes_, reads_;
  bool has_reads_ = false;
  // The block's time `start_` is `elapsed_` in epochs. Those go on from block to block, so the tables need no clearing.
  std::uint64_t start_ = 0, elapsed_ = 0, latest_ = 0;
};

}  // namespace warpsim::sim
