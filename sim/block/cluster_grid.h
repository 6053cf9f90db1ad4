#pragma once

#include "sim/launch.h"

namespace warpsim::sim {

/// How a grid is cut into clusters. In a plain launch each block is a cluster. Indices and ranks count x fastest.
class ClusterGrid {
 public:
  explicit ClusterGrid(const Launch& launch)
      : grid_(launch.grid),
        shape_(cluster_of(launch).value_or(Dim3{})),
        extent_{grid_.x / shape_.x, grid_.y / shape_.y, grid_.z / shape_.z},
        size_(shape_.volume()) {}

  /// Of one cluster, in blocks.
  Dim3 shape() const { return shape_; }
  unsigned size() const { return size_; }
  /// Of the grid, in clusters.
  Dim3 extent() const { return extent_; }
  std::uint64_t count() const { return extent_.volume(); }

  std::uint64_t block_index(std::uint64_t cluster, unsigned rank) const {
    if (size_ == 1) return cluster;
    const Dim3 outer = extent_.coordinates(cluster), inner = shape_.coordinates(rank);
    return index_in(grid_, {outer.x * shape_.x + inner.x, outer.y * shape_.y + inner.y, outer.z * shape_.z + inner.z});
  }
  std::uint64_t cluster_index(std::uint64_t block) const {
    const Dim3 at = grid_.coordinates(block);
    return index_in(extent_, {at.x / shape_.x, at.y / shape_.y, at.z / shape_.z});
  }

 private:
  static std::uint64_t index_in(Dim3 extent, Dim3 at) {
    return (std::uint64_t{at.z} * extent.y + at.y) * extent.x + at.x;
  }

  Dim3 grid_, shape_, extent_;
  unsigned size_;
};

}  // namespace warpsim::sim
