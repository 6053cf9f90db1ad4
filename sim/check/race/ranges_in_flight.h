#pragma once

#include "sim/check/race/async_work.h"
#include "sim/check/race/race_judge.h"

namespace warpsim::sim {

/// What a block's bulk copies read and write of global memory. The cells know each as an access made when it started,
/// which settles its order with all that came before. Here it is held against what the block does later.
class RangesInFlight {
 public:
  struct Copy {
    PastUse use;
    const Region* region;
    std::vector<Piece> pieces;  ///< In the order of their offsets.
    bool is_republished = false;
  };

  RangesInFlight(const Stamps& stamps, RaceJudge& judge, AsyncWork& work)
      : stamps_(stamps), judge_(judge), work_(work) {}

  void start_block() { by_region_.clear(); }
  /// `stamp` lacks the thread.
  void check(const Access& access, Stamp stamp);
  void check_and_add(const BulkAccess& access, Stamp stamp);

  /// Calls `record(copy)` once for each write that one of the threads has started and, with `only_ended`, seen end.
  template <class Record>
  void republish(const ThreadSet& threads, bool only_ended, Record&& record) {
    for (auto& [region, copies] : by_region_) {
      for (Copy& copy : copies.writes) {
        const unsigned owner = stamps_.thread(copy.use.visit.stamp) + std::countr_zero(copy.use.visit.lanes);
        if (copy.is_republished || !threads.contains(owner) || (only_ended && !work_.has_ended(copy.use, owner)))
          continue;
        copy.is_republished = true;
        record(copy, owner);
      }
    }
  }

 private:
  struct Copies {
    std::vector<Copy> reads, writes;
  };

  template <class Visit>
  void for_each_rival(const Region& region, const AccessForm& form, std::uint64_t begin, std::uint64_t end,
                      Visit&& visit);
  /// True if it has found a race.
  bool check_range(const Copy& copy, Stamp current, std::uint64_t offset, unsigned bytes);

  const Stamps& stamps_;
  RaceJudge& judge_;
  AsyncWork& work_;
  std::map<Address, Copies> by_region_;  // By its base.
};

}  // namespace warpsim::sim
