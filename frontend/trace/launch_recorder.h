#pragma once

#include <functional>
#include <optional>
#include <unordered_map>
#include <vector>

#include "frontend/trace/filter.h"
#include "frontend/trace/notation.h"
#include "sim/device.h"
#include "sim/observer.h"

namespace warpsim::trace {

/// Turns what an observer sees of one launch into events.
class LaunchRecorder final : public sim::Observer {
 public:
  using Consumer = std::function<void(const Event&)>;

  LaunchRecorder(Launch launch, const ProgramIndex& index, const report::LaunchContext& context, const Filter& filter,
                 Consumer consumer);

  void on_block_start(const sim::BlockView& block) override;
  void on_block_end(const sim::BlockView& block) override;
  void before_instruction(const sim::WarpEvent& event) override;
  void on_instruction(const sim::WarpEvent& event) override;
  void on_stack_change(const sim::BlockView& block, unsigned warp) override;
  void on_barrier_release(const sim::BlockView& block, unsigned barrier, std::span<const sim::LaneMask> lanes) override;
  void on_finding(const sim::Finding& finding) override;
  void finish(const sim::LaunchResult& result);

 private:
  /// Lanes whose registers get the values of a step only when they go on.
  struct Awaited {
    Pc pc = 0;
    std::uint64_t time = 0;
    sim::LaneMask lanes = 0;
  };
  struct Warp {
    std::vector<StackEntry> stack;
    std::vector<Awaited> awaited;
    bool has_jumped = false;
    Pipeline pipeline;
  };

  void emit(const Event& event);
  void emit_findings();
  void emit_awaited(const sim::WarpEvent& event, Warp& warp);
  void read_values(const sim::WarpEvent& event, Event& into) const;
  /// The size of an element as the source declares it; 0 if that is not known.
  unsigned declared_bytes(const sim::MemoryPlace& place, isa::CodePoint code);
  bool may_wait(const sim::WarpEvent& event, const Warp& warp) const;
  Finding described(const sim::Finding& finding) const;
  std::uint64_t index_of(const sim::BlockView& block) const { return linear_index(block.index(), launch_.grid); }

  Launch launch_;
  const ProgramIndex& index_;
  report::LaunchContext context_;
  const Filter& filter_;
  Consumer consumer_;

  std::unordered_map<std::uint64_t, std::vector<Warp>> blocks_;
  Event step_;
  Warp* running_ = nullptr;  ///< The warp of `step_`, from before_instruction to on_instruction.
  std::uint64_t time_ = 0;
  std::vector<Finding> held_findings_;             ///< They follow the instruction that caused them.
  std::map<std::string, unsigned> element_bytes_;  ///< By variable.
};

}  // namespace warpsim::trace
