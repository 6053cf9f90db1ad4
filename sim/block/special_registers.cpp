#include "sim/block/special_registers.h"

#include "isa/ptx/special_registers.h"

namespace warpsim::sim {

namespace {

/// The element of `value` that `name` reads, where `x` reads the first.
std::uint32_t element_of(Dim3 value, isa::SpecialRegister name, isa::SpecialRegister x) {
  return std::array{value.x, value.y, value.z}[static_cast<unsigned>(name) - static_cast<unsigned>(x)];
}

std::uint64_t cluster_register(isa::SpecialRegister name, const Block& block) {
  using enum isa::SpecialRegister;
  const ClusterGrid& clusters = block.context.clusters;
  if (name <= clusterid_z)
    return element_of(clusters.extent().coordinates(clusters.cluster_index(block.index)), name, clusterid_x);
  if (name <= nclusterid_z) return element_of(clusters.extent(), name, nclusterid_x);
  if (name <= cluster_ctaid_z) return element_of(clusters.shape().coordinates(block.rank), name, cluster_ctaid_x);
  if (name <= cluster_nctaid_z) return element_of(clusters.shape(), name, cluster_nctaid_x);
  if (name == is_explicit_cluster) return cluster_of(block.context.launch) ? 1 : 0;
  return name == cluster_ctarank ? block.rank : clusters.size();
}

}  // namespace

std::uint64_t special_register(isa::SpecialRegister name, const Block& block, unsigned thread) {
  using enum isa::SpecialRegister;
  const Launch& launch = block.context.launch;
  const auto axis = [&](Dim3 value, isa::SpecialRegister x) { return element_of(value, name, x); };
  if (name <= tid_z) return axis(launch.block.coordinates(thread), tid_x);
  if (name <= ntid_z) return axis(launch.block, ntid_x);
  if (name == ctaid_x && block.index < launch.grid.x) return block.index;
  if (name <= ctaid_z) return axis(launch.grid.coordinates(block.index), ctaid_x);
  if (name <= nctaid_z) return axis(launch.grid, nctaid_x);
  if (name >= clusterid_x) return cluster_register(name, block);

  // A 32-bit mask speaks of the lane's own half of a warp of 64.
  const ChunkMask own = ChunkMask{1} << block.lane_of(thread) % chunk_lanes;
  const ChunkMask all = block.warp_size < chunk_lanes ? (ChunkMask{1} << block.warp_size) - 1 : whole_chunk;
  switch (name) {
    case laneid:
      return block.lane_of(thread);
    case warpid:
      return block.warp_of(thread);
    case nwarpid:
      return block.context.gpu.threads_per_multiprocessor / block.warp_size;
    case warp_size:
      return block.warp_size;
    case smid:
      return block.index % block.context.gpu.multiprocessors;
    case nsmid:
      return block.context.gpu.multiprocessors;
    case gridid:
      return 1;
    case lanemask_eq:
      return own;
    case lanemask_lt:
      return own - 1;
    case lanemask_le:
      return own | (own - 1);
    case lanemask_gt:
      return all & ~(own | (own - 1));
    case lanemask_ge:
      return all & ~(own - 1);
    case dynamic_smem_size:
      return launch.dynamic_shared_bytes;
    case total_smem_size:
      return block.memory.shared_bytes() -
             (std::ranges::any_of(block.program.shared, isa::is_reserved_shared, &Window::name)
                  ? isa::reserved_shared_bytes
                  : 0);
    case envreg1:
      return block.context.grid_workspace >> 32;
    case envreg2:
      return static_cast<std::uint32_t>(block.context.grid_workspace);
    default:
      return 0;
  }
}

}  // namespace warpsim::sim
