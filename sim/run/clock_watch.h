// A loop that reads the clock never comes back to quite the same state, since it keeps the time in registers, and under
// -G in local memory. So the state is split in two: what is computed from the loop's readings of the clock, found by
// taint tracking, and the rest. While the rest takes only values that it has had before, the loop makes no progress
// but for the time.
#pragma once

#include <span>
#include <unordered_set>

#include "sim/block/block.h"

namespace warpsim::sim {

/// How readings of the clock flow through the registers of a program's loops.
struct ClockFlow {
  explicit ClockFlow(const Program& program);

  std::vector<const Step*> readings;              ///< Empty if no loop reads the clock.
  std::vector<std::vector<const Step*>> readers;  ///< By value.
};

/// Watches one block for news: states and writes to memory that it has not seen before, the time aside.
class ClockWatch final : public Monitor {
 public:
  /// The watch sees the block's accesses while this lives.
  class Attachment {
   public:
    Attachment(ClockWatch& watch, Block& block);
    ~Attachment();
    Attachment(const Attachment&) = delete;
    Attachment& operator=(const Attachment&) = delete;

   private:
    ClockWatch& watch_;
    Block& block_;
  };

  explicit ClockWatch(const ClockFlow& flow);

  void before_access(const Access& access) override;
  /// Whether the value may be computed from a reading of the clock.
  bool is_timed(Value value) const { return is_timed_[value]; }
  /// After each round, with all of the block's state but its timed values.
  void note_state(std::span<const std::uint64_t> state);
  /// It grows with each piece of news.
  std::uint64_t news() const { return news_; }

 private:
  void taint_results(const Step& step);
  /// True if the access writes the time to a local variable.
  bool follow_through_local_memory(const Access& access);
  void note_last_write();
  void note(std::size_t hash);

  const ClockFlow& flow_;
  std::vector<bool> is_timed_;
  std::unordered_set<Address> timed_locals_;  // The bytes of local variables that have held the time.
  std::vector<std::span<const std::byte>> last_write_;
  std::unordered_set<std::size_t> seen_;
  std::uint64_t news_ = 0;
};

}  // namespace warpsim::sim
