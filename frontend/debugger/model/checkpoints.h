#pragma once

#include <chrono>
#include <list>

#include "frontend/debugger/model/remote.h"

namespace warpsim::debugger {

/// Earlier states of a launch. Each is a sleeping fork of the process, so it holds the whole simulator, and costs only
/// the pages that have changed since. They lie further apart the older they are, and the oldest go when memory is
/// short.
///
/// It stands between the simulator and an observer. In a fork, the events go back to this process instead.
class Checkpoints final : public sim::Observer {
 public:
  explicit Checkpoints(sim::Observer& observer) : next_(&observer) {}
  ~Checkpoints() override { clear(); }

  /// For a new run from the start.
  void clear();
  /// Whether there is one at or before this instruction. They count from 1.
  bool reach(std::uint64_t instruction) const { return !kept_.empty() && kept_.front().instruction <= instruction; }
  /// Gives `observer` the launch again from there, until that throws.
  [[noreturn]] void replay(std::uint64_t instruction, const isa::Module& module, sim::Observer& observer);
  bool is_in_fork() const { return transmitter_.has_value(); }

  bool are_wanted = true;

 private:
  struct Checkpoint {
    std::uint64_t instruction;
    pid_t process;
    Wire wire;
  };

  void on_block_start(const sim::BlockView& block) override;
  void on_block_end(const sim::BlockView& block) override;
  void before_instruction(const sim::WarpEvent& event) override;
  void on_instruction(const sim::WarpEvent& event) override { next_->on_instruction(event); }
  void on_finding(const sim::Finding& finding) override { next_->on_finding(finding); }

  void take();
  /// Returns only in a further fork, which is to replay.
  void sleep(Wire wire);
  void thin_out();
  void drop(std::list<Checkpoint>::iterator checkpoint);

  sim::Observer* next_;
  std::list<Checkpoint> kept_;
  std::map<sim::Dim3, const sim::BlockView*> blocks_;
  std::uint64_t instructions_ = 0;
  std::chrono::steady_clock::time_point next_allowed_, next_weighing_;
  std::optional<Wire> wire_;
  std::optional<Transmitter> transmitter_;
};

}  // namespace warpsim::debugger
