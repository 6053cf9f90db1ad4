#pragma once

#include <array>
#include <span>

#include "isa/type.h"

// The arithmetic of `mma` and `wgmma`, for those who must get the bits that a kernel gets.
namespace warpsim::sim {

inline constexpr unsigned tile_side = 16;

/// Row by row. A double holds every type of element exactly.
using MatrixTile = std::array<double, tile_side * tile_side>;

/// a[0] b[0] + a[1] b[1] + ..., in that order. The factors are f16 or bf16, and the sums f32 or f16.
MatrixTile sum_of_products(std::span<const MatrixTile> a, std::span<const MatrixTile> b, isa::Type factor,
                           isa::Type sum);

}  // namespace warpsim::sim
