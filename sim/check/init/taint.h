#pragma once

#include <memory>

#include "sim/block/scratch_step.h"

namespace warpsim::sim {

/// The bits of one thread's value that were never written.
struct Taint {
  std::uint64_t bits = 0;
  std::uint32_t origin = 0;  ///< The fetch that they came from, as the initialisation checker numbers them.
  bool computed = false;     ///< More was done with them than moving, so they are no mere padding.
  bool is_isolated = false;  ///< Nothing just before them in memory was written, so they are no padding either.
  bool widened = false;      ///< They were a whole value before it was extended.
};

/// Follows undefined bits through a block's registers.
class RegisterTaints {
 public:
  explicit RegisterTaints(const Block& block) : block_(block), scratch_(block) {}

  void clear();
  bool is_in_use() const { return !in_use_.empty(); }
  bool may_be_tainted(Value value) const { return value < by_value_.size() && by_value_[value].may_be_tainted; }
  bool any_tainted(const Values& values) const;
  Taint of(Value value, unsigned thread) const {
    return may_be_tainted(value) ? by_value_[value].by_thread[thread] : Taint{};
  }
  void set(Value value, unsigned thread, Taint taint);
  void define(const Values& values, const ThreadSet& threads);

  /// Gives the results of a step that is about to run their taints, by its Flow.
  void propagate(const Step& step, const ThreadSet& threads);

 private:
  struct Taints {
    std::vector<Taint> by_thread;
    bool may_be_tainted = false;
  };

  std::uint64_t source_bits(const Step& step, unsigned position, unsigned thread) const;
  Taint combined(const Step& step, unsigned thread, std::size_t first, std::size_t end) const;
  Taint by_arithmetic(const Step& step, unsigned thread) const;
  void by_running_handler(const Step& step, unsigned chunk, ChunkMask lanes);
  void across_lanes(const Step& step, const ThreadSet& threads);

  const Block& block_;
  std::vector<Taints> by_value_;
  std::vector<Value> in_use_;
  ScratchStep scratch_;
};

}  // namespace warpsim::sim
