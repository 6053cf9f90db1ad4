#pragma once

#include <unordered_map>
#include <unordered_set>

#include "sim/exec/sync/async.h"
#include "sim/run/clock_watch.h"
#include "sim/run/host_wait.h"
#include "sim/run/interpreter.h"

namespace warpsim::sim {

/// A thread whose test of an mbarrier has failed.
struct PhaseWait {
  ThreadPosition position;
  MemoryPlace barrier;
  async::Arrivals arrivals;
  Address address;
};

/// What a block reads while it goes round in circles.
struct Reads {
  std::unordered_set<const std::byte*> global;  ///< In a cluster, shared memory counts too.
  std::vector<ThreadPosition> polls;            ///< Volatile and atomic reads.
  HostPoll host = HostPoll::none;
  std::optional<PhaseWait>
      phase_wait;  ///< The first, or else the first for a phase that has had some arrivals or bytes.
};

/// Records what a block does to memory while it is attached.
class Journal final : public Monitor {
 public:
  explicit Journal(Block& block);
  ~Journal() override;
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;

  void before_access(const Access& access) override;
  void after_access(const Access& access) override;
  void before_bulk_access(const BulkAccess& access) override;
  /// Notes which bytes the last write changed.
  void flush();
  bool is_as_at_start() const;
  /// Puts back what was written to global memory.
  void undo();

  Reads reads;
  /// Bytes of global memory.
  std::unordered_set<const std::byte*> changed;

 private:
  struct Original {
    std::byte value;
    bool is_global;
  };

  void note(const Region& region, std::span<std::byte> bytes, const AccessForm& form);

  Block& block_;
  std::unordered_map<std::byte*, Original> originals_;
  std::vector<std::pair<std::byte*, Original>> last_write_;
};

/// A block, with what probes remember of it.
struct Suspect {
  Interpreter& interpreter;
  std::unique_ptr<ClockWatch> clock_watch{};  ///< Made by the first probe, if a loop reads the clock.
  std::uint64_t period = 1;                   ///< The rounds of the last cycle that was found.
};

/// Finds out whether a block is going round in circles: whether it comes back to a state that it has been in. One that
/// reads the clock is asked to do so only while the clock stands, so it may yet be waiting for the time.
class RepetitionProbe {
 public:
  struct Verdict {
    Interpreter::Outcome outcome = Interpreter::Outcome::paused;
    bool repeats = false;
    Reads reads{};  ///< In the cycle.
  };

  explicit RepetitionProbe(const Program& program);

  bool reads_clock() const { return !clock_flow_.readings.empty(); }
  /// Searches for `rounds` slow rounds at most.
  Verdict run(Suspect& suspect, std::uint64_t rounds) const;
  /// For a block that was found to repeat: runs one more cycle, and says whether that still leads back to its state.
  /// It watches no memory, so it is cheap even if the block has gone back to work.
  Verdict confirm(Suspect& suspect) const;
  /// For a block that repeats and reads the clock: adds `ticks` to that, and says whether it still makes no progress.
  Verdict leap(Suspect& suspect, std::uint64_t ticks) const;

 private:
  Verdict seek_cycle(Suspect& suspect, std::uint64_t rounds) const;
  /// A slow round, which the clock watch is told of.
  Interpreter::Outcome run_round(Suspect& suspect) const;
  /// With `watch`, the timed values are left out.
  void save_state(Interpreter& interpreter, std::vector<std::uint64_t>& state, const ClockWatch* watch = nullptr) const;

  std::vector<Value> deciding_;  // The values that can affect what a loop does. A count of its laps, say, cannot.
  ClockFlow clock_flow_;
};

}  // namespace warpsim::sim
