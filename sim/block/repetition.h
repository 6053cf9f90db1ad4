#pragma once

#include <unordered_map>
#include <unordered_set>

#include "sim/block/interpreter.h"

namespace warpsim::sim {

/// Records what a block does to memory while it is attached.
class Journal final : public Monitor {
 public:
  explicit Journal(Block& block);
  ~Journal() override;
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;

  void before_access(const Access& access) override;
  /// Notes which bytes the last write changed.
  void flush();
  bool is_as_at_start() const;
  /// Puts back what was written to global memory.
  void undo();

  /// Bytes of global memory.
  std::unordered_set<const std::byte*> read, changed;
  /// Volatile and atomic reads.
  std::vector<Stand> polls;

 private:
  struct Original {
    std::byte value;
    bool is_global;
  };

  Block& block_;
  std::unordered_map<std::byte*, Original> originals_;
  std::vector<std::pair<std::byte*, Original>> last_write_;
};

/// Finds out whether a block is going round in circles: whether it comes back to a state that it has been in.
class RepetitionProbe {
 public:
  struct Verdict {
    Interpreter::Outcome outcome = Interpreter::Outcome::paused;
    bool repeats = false;
    std::unordered_set<const std::byte*> read;  ///< Global memory, in the cycle.
    std::vector<Stand> polls;
  };

  explicit RepetitionProbe(const Program& program);

  /// Runs the block for `rounds` slow rounds at most.
  Verdict run(Interpreter& interpreter, std::uint64_t rounds) const;
  /// Lets ages pass on the block's clock, so that a loop that only waits for the time ends.
  Interpreter::Outcome pass_time(Interpreter& interpreter) const;

 private:
  void save_state(Interpreter& interpreter, std::vector<std::uint64_t>& state) const;

  std::vector<Slot> deciding_;  // The values that can affect what a loop does. A count of its laps, say, cannot.
  bool reads_clock_ = false;
};

}  // namespace warpsim::sim
