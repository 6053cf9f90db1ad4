#pragma once

#include <vector>

#include "sim/block/block.h"

namespace warpsim::sim {

/// Runs a step that only computes on operands of the caller's choice, for one chunk, and leaves the block as it is.
/// Given shadow bits in place of data, a step that moves bits shows where it moves them.
class ScratchStep {
 public:
  explicit ScratchStep(const Block& block) : block_(block) {}

  /// All its sources are zero at first.
  void start(const Step& step);
  void set_source(unsigned position, unsigned lane, std::uint64_t bits) {
    write_value(step_.in[position], width_of(step_.sources[position]), registers(), lane, bits);
  }
  void run(ChunkMask lanes);
  std::uint64_t result(unsigned position, unsigned lane) {
    return read_value(step_.out[position], width_of(step_.results[position]), registers(), lane);
  }

 private:
  Width width_of(Value value) const { return block_.program.values[value].width; }
  std::byte* registers() { return reinterpret_cast<std::byte*>(words_.data()); }

  const Block& block_;
  Step step_;
  std::vector<Slot> slots_;
  std::vector<std::uint64_t> words_;
};

}  // namespace warpsim::sim
