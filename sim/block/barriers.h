#pragma once

#include <array>
#include <vector>

#include "sim/block/block.h"

namespace warpsim::sim {

/// Whether two threads are at one barrier of the user's code. A barrier in a library's function is where it is called.
bool is_same_place(const Program& program, const ThreadPosition& a, const ThreadPosition& b);

/// The named barriers of a block. One with a thread count counts in groups of 32 threads, as the hardware does.
class Barriers {
 public:
  explicit Barriers(Block& block) : block_(block) {}

  void reset();
  /// Lets all live threads through at once if they all stand at this plain barrier. They have not moved in between.
  bool pass_together(const Step& step, const ThreadSet& threads, unsigned count);
  /// Lanes of one chunk arrive. Those that wait must already be blocked in their warps.
  void arrive(const Step& step, unsigned chunk, ChunkMask lanes);
  /// Whether these are all the threads of some warpgroups, which then need not wait for each other.
  bool are_whole_warpgroups(const ThreadSet& threads) const;
  /// Lanes that are blocked in their warp wait for the other three warps of its warpgroup.
  void arrive_in_warpgroup(unsigned chunk, ChunkMask lanes);
  /// Threads have exited, which may complete a barrier.
  void recheck();

  void describe(const Step& step, unsigned thread, StackEntry& entry) const;
  /// Appends what decides the barriers' future.
  void save_state(std::vector<std::uint64_t>& state) const;

 private:
  struct Barrier {
    ThreadSet arriving;  // With a count: those whose group is not yet whole.
    ThreadSet waiters;
    unsigned arrived = 0, expected = 0;  // `expected` is 0 if every thread takes part.
    unsigned ayes = 0, noes = 0;
    std::vector<ThreadPosition> places;
  };

  void admit(unsigned id, const Step& step, const ThreadSet& threads);
  void complete_if_full(unsigned id);
  void release(unsigned id);

  Block& block_;
  std::array<Barrier, hardware::barriers_per_block> barriers_;
  std::uint32_t in_use_ = 0;
  ThreadSet in_warpgroups_;  // Those that wait for the rest of theirs.
};

}  // namespace warpsim::sim
