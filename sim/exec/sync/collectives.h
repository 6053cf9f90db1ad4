#pragma once

#include "sim/ir/step.h"

namespace warpsim::sim {

/// The Operands::mode of a block barrier.
struct BarrierForm {
  enum class Reduction : std::uint16_t { none, count, all, any };
  /// Where the step has its sources.
  static constexpr unsigned id_source = 0, count_source = 1, vote_source = 2;

  bool waits = true;
  bool aligned = true;
  Reduction reduction = Reduction::none;
};

/// The handler of an instruction of Category::collective. In each warp, the threads that it is given are one group.
/// In a warp of 64, a 32-bit mask speaks of the lane's own half.
Binding bind_collective(const isa::Instruction& instruction);

}  // namespace warpsim::sim
