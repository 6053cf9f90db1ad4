#pragma once

#include <span>
#include <unordered_map>

#include "sim/block/scratch_step.h"
#include "sim/check/nan/floats.h"
#include "sim/check/nan/marks.h"
#include "sim/check/nan/origins.h"

namespace warpsim::sim {

/// Marks the NaNs that a block's steps make, and follows them from register to register.
class RegisterFlow {
 public:
  RegisterFlow(const Block& block, RegisterMarks& marks, NanOrigins& origins)
      : block_(block),
        marks_(marks),
        origins_(origins),
        scratch_(block),
        overwritten_(block.program.register_bytes, Pages::Use::sparse) {}

  /// Call it before each step, so that `source` still works after it.
  void keep_sources(const Step& step, const ThreadSet& threads);
  std::uint64_t source(const Step& step, unsigned position, unsigned thread) const;

  /// Gives the results of a step that has just run their marks.
  void follow(const Step& step, const ThreadSet& threads);
  /// For a step that has computed a result of the first type from sources of the others.
  void follow_arithmetic(const Step& step, const ThreadSet& threads, std::span<const isa::Type> types);

 private:
  void follow_move(const Step& step, const ThreadSet& threads);
  void follow_bitwise(const Step& step, const ThreadSet& threads);
  void follow_product(const Step& step, const ThreadSet& threads);
  void mark_product(const Step& step, unsigned chunk, ChunkMask lanes);
  void mark_result(const Step& step, unsigned thread, unsigned element, std::span<const isa::Type> types);

  const LibraryNan* library_nan_in(const Step& step);
  NanMark mark_library_nan(const Step& step, const LibraryNan& nan, unsigned thread);
  std::uint64_t result(const Step& step, unsigned position, unsigned thread) const {
    return block_.read(step.out[position], block_.program.values[step.results[position]].width, thread);
  }

  const Block& block_;
  RegisterMarks& marks_;
  NanOrigins& origins_;
  ScratchStep scratch_;
  Pages overwritten_;  // Laid out as the registers are.
  std::unordered_map<const isa::Instruction*, std::optional<LibraryNan>> library_nans_;
};

}  // namespace warpsim::sim
