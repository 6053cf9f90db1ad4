#pragma once

#include "sim/check/race/access_recorder.h"

namespace warpsim::sim {

/// Gathers what one atomic instruction does to the words of a small buffer, such as the bins of a histogram, so that
/// each word is recorded once for the block and not once for each lane.
///
/// That changes no verdict, provided that `flush` comes before anything else that the checker hears of the block. With
/// no synchronisation between them, the same accesses are ordered before and after each of these atomics, whenever it
/// ran.
class AtomicBatch {
 public:
  AtomicBatch(const Block& block, AccessRecorder& recorder);

  /// False, after a flush, for an access that must be recorded at once.
  bool add(const Access& access, ShadowView view, Stamp stamp);
  void flush() {
    if (!words_.empty()) record_all();
  }

 private:
  void record_all();

  const Block& block_;
  AccessRecorder& recorder_;
  const bool is_allowed_;
  const unsigned chunks_;

  const Step* step_ = nullptr;
  const Region* region_ = nullptr;
  ShadowView view_;
  Stamp stamp_ = 0;
  std::uint32_t user_call_ = 0;
  std::vector<ChunkMask> lanes_;       // By word, then by chunk.
  std::vector<std::uint8_t> is_used_;  // By word.
  std::vector<std::uint32_t> words_;   // Those that are.
};

}  // namespace warpsim::sim
