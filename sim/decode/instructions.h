#pragma once

#include "sim/decode/contraction.h"
#include "sim/decode/step_builder.h"
#include "sim/exec/compute/families.h"
#include "sim/exec/sync/async.h"

namespace warpsim::sim {

/// Adds the steps of instructions that neither change path nor wait for other threads.
class InstructionLowering {
 public:
  InstructionLowering(StepBuilder& builder, Contraction contraction)
      : builder_(builder), contraction_(std::move(contraction)) {}

  void lower_compute(compute::Family& family);
  void lower_video();
  void lower_address_conversion();
  /// mapa and getctarank.
  void lower_rank_access();
  void lower_load();
  void lower_store();
  void lower_atomic();
  void lower_fence();
  void lower_async_copy();
  void commit_copies();
  void await_copies(std::uint32_t groups_left);
  void lower_memory_barrier(async::Operation operation);
  void lower_pending_count();
  void announce(AsyncEvent event, std::uint32_t mode = 0);
  // In bulk.cpp.
  void lower_bulk_copy();
  void lower_async_store();
  void lower_launch_control();
  void lower_map_change();
  void lower_map_copy();
  [[noreturn]] void refuse() const;

 private:
  isa::Space space() const;
  void set_ordering(Step& step);
  void add_async_store(isa::Type element, const Values& data, const isa::Operand& mbarrier);
  Step& add_barrier_step(async::Operation operation, Pointer at, Values results, const Values& data);

  StepBuilder& builder_;
  Contraction contraction_;
  Value carry_ = no_value;
};

/// The exit step of a block barrier, and that of a warp-wide instruction.
Step barrier_step(StepBuilder& builder);
Step collective_step(StepBuilder& builder, Handler handler);
/// That of a wait for the rest of a warpgroup or a cluster.
Step wait_step(StepBuilder& builder, BarrierForm::Level level);

}  // namespace warpsim::sim
