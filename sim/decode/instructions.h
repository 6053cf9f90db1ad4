#pragma once

#include "sim/decode/contraction.h"
#include "sim/decode/step_builder.h"

namespace warpsim::sim {

/// Adds the steps of instructions that neither change path nor wait for other threads.
class InstructionLowering {
 public:
  InstructionLowering(StepBuilder& builder, Contraction contraction)
      : builder_(builder), contraction_(std::move(contraction)) {}

  void lower();

 private:
  void lower_compute();
  void lower_address_conversion();
  void lower_load();
  void lower_store();
  void lower_atomic();
  void lower_fence();
  void lower_async();
  void lower_async_copy();
  void lower_memory_barrier();
  isa::Space space() const;
  void set_ordering(Step& step);

  StepBuilder& builder_;
  Contraction contraction_;
  Value carry_ = no_value;
};

/// The exit step of a block barrier, and that of a warp-wide instruction.
Step barrier_step(StepBuilder& builder);
Step collective_step(StepBuilder& builder);

}  // namespace warpsim::sim
