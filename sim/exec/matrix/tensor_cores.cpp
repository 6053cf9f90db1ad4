#include "sim/tensor_cores.h"

#include <algorithm>

#include "sim/exec/matrix/accumulate.h"

namespace warpsim::sim {

MatrixTile sum_of_products(std::span<const MatrixTile> a, std::span<const MatrixTile> b, isa::Type factor,
                           isa::Type sum) {
  matrix::Matrices matrices;
  matrices.shape = {tile_side, tile_side, tile_side};
  matrices.sums.fill(0);
  for (std::size_t index = 0; index < a.size(); ++index) {
    std::ranges::copy(a[index], matrices.a.begin());
    std::ranges::copy(b[index], matrices.b.begin());
    matrix::accumulate_aligned(matrices, factor, sum, tile_side, /*shortcuts=*/true);
  }
  return matrices.sums;
}

}  // namespace warpsim::sim
