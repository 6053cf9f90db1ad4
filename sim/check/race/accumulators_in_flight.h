#pragma once

#include "sim/check/race/async_work.h"
#include "sim/check/race/race_judge.h"

namespace warpsim::sim {

/// The registers that a warp's products may still write. A `mov` passes that on, and any other read is a race.
class AccumulatorsInFlight {
 public:
  AccumulatorsInFlight(const Block& block, Findings& findings, const AsyncWork& work)
      : block_(block), findings_(findings), work_(work) {}

  void start_block();
  void fence(const ThreadSet& threads) { fenced_ |= threads.occupied; }
  /// After the work has counted the product.
  void start_product(const Step& step, const ThreadSet& threads);
  void check(const Step& step, const ThreadSet& threads);

 private:
  /// The last product of one warp that has written a register.
  struct Writer {
    std::uint64_t number = 0;
    const Step* step = nullptr;
    std::uint32_t user_call = 0;
  };

  std::vector<Writer>& writers_of(const Step& step, unsigned warp);
  void report(const Writer& writer, const Step& step, unsigned thread, std::uint32_t reg);

  const Block& block_;
  Findings& findings_;
  const AsyncWork& work_;
  std::map<std::pair<std::uint32_t, unsigned>, std::vector<Writer>> writers_;  // By function and warp, then register.
  std::uint32_t fenced_ = 0;                                                   // The warps that have run a wgmma.fence.
};

}  // namespace warpsim::sim
