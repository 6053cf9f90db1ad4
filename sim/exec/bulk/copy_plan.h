#pragma once

#include <vector>

#include "sim/block/block.h"
#include "sim/tensor_map.h"

// From the operands of a bulk or tensor copy to the bytes that it moves. Whatever is wrong with them stops the launch.
namespace warpsim::sim::bulk {

/// Where a copy's steps have their sources, after AccessForm::bulk_target and bulk_source. A tensor copy has no size,
/// and the offsets of im2col follow its coordinates.
constexpr unsigned size_source = 2, barrier_source = 3, blocks_source = 4, first_coordinate = 5;
/// In place of coordinates, a copy with `.cp_mask` has its mask, and one with `.ignore_oob` two counts of bytes.
constexpr unsigned mask_source = 5, ignored_left_source = 5, ignored_right_source = 6;

/// Copies move whole, aligned units of shared memory.
constexpr std::uint32_t unit_bytes = 16;

struct CopyPlan {
  const Region *source = nullptr, *target = nullptr;  ///< The global one is null if the box lies outside the tensor.
  std::vector<Piece> pieces{};                        ///< Of the target.
  std::uint32_t bytes = 0;                            ///< As an mbarrier counts them.
  isa::Type type = isa::Type::b8;
  bool fills_with_nan = false;
  bool flushes = false;  ///< A reduction takes f32 denormals for zero.
};

CopyPlan plan_range_copy(const Step& step, unsigned thread, Block& block);
CopyPlan plan_tensor_copy(const Step& step, unsigned thread, Block& block);

}  // namespace warpsim::sim::bulk
