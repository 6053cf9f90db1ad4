#pragma once

#include <array>
#include <map>
#include <set>
#include <vector>

#include "sim/observer.h"

namespace warpsim::test {

using LinePairs = std::set<std::pair<std::uint32_t, std::uint32_t>>;

/// The rules of order, by the book: a full vector clock for each thread, and every access compared with every earlier
/// one. It shares no code with the race checker, so it holds whatever data structures that has.
class RaceOracle : public sim::Observer {
 public:
  static constexpr unsigned blocks = 2, block_size = 64, threads = blocks * block_size;

  LinePairs races, stale_reads;

  void on_instruction(const sim::WarpEvent& event) override;
  void on_barrier_release(const sim::BlockView& block, unsigned barrier, std::span<const sim::LaneMask> lanes) override;

 private:
  /// What a thread knows. A thread's asynchronous copies act as a second thread, whose number is `threads` higher.
  struct Clock {
    std::array<unsigned, std::size_t{2} * threads> times{};
    /// By thread and word: its last release through that word, which comes before whoever has seen it.
    std::map<std::pair<unsigned, sim::Address>, unsigned> flag_writes;

    void join(const Clock& other);
    bool operator==(const Clock&) const = default;
  };
  struct Thread {
    Clock known, fenced_for_block, fenced_for_device;
  };
  struct Access {
    unsigned agent, time, line;
    bool writes, is_strong, is_atomic, block_scope;
  };
  struct Flag {
    std::array<Clock, blocks> to_block;
    Clock to_device;
    unsigned last_writer = threads;
  };
  struct Phases {
    Clock current{}, completed{};
    unsigned expected = 1, arrivals = 0;
  };
  /// Shared memory's owner, or `blocks` for global memory; and an address.
  using Place = std::pair<unsigned, sim::Address>;

  void run(const sim::WarpEvent& event, unsigned thread);
  void synchronise(const std::vector<unsigned>& group);
  void access(unsigned thread, const isa::Instruction& instruction, const sim::LaneAccesses& made);
  void compare(const Access& now, const Clock& known, Place place, bool is_read_only);
  void pass_through(Flag& flag, unsigned thread, const isa::Instruction& instruction, const Access& now, Place place);

  std::vector<Thread> threads_{threads};
  std::map<Place, std::vector<Access>> history_;
  std::map<Place, Flag> flags_;
  std::map<Place, Clock> barriers_;                                                 // By number.
  std::map<Place, Phases> phases_;                                                  // Of mbarriers.
  std::map<std::pair<unsigned, std::uint32_t>, std::vector<unsigned>> warp_syncs_;  // By first thread and mask.
  unsigned time_ = 0;
};

}  // namespace warpsim::test
