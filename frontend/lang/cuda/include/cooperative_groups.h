// The cooperative groups that first programs use: the block, its tiles of up to a warp, and the grid.
#pragma once

#include "cuda_runtime.h"

// clang-format off
namespace cooperative_groups {

struct thread_block {
  static WARPSIM_DEVICE void sync() { __syncthreads(); }
  static WARPSIM_DEVICE unsigned thread_rank() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }
  static WARPSIM_DEVICE unsigned num_threads() { return blockDim.x * blockDim.y * blockDim.z; }
  static WARPSIM_DEVICE unsigned size() { return num_threads(); }
  static WARPSIM_DEVICE dim3 group_index() { return blockIdx; }
  static WARPSIM_DEVICE dim3 thread_index() { return threadIdx; }
  static WARPSIM_DEVICE dim3 dim_threads() { return blockDim; }
  static WARPSIM_DEVICE dim3 group_dim() { return blockDim; }
};

template <unsigned Size, class Parent = void>
class thread_block_tile {
  static_assert(Size <= 32 && (Size & (Size - 1)) == 0, "a tile is 1, 2, 4, 8, 16 or 32 threads");

 public:
  WARPSIM_DEVICE thread_block_tile(unsigned rank, unsigned tiles) : rank_(rank), tiles_(tiles) {}
  template <class Other>
  WARPSIM_DEVICE thread_block_tile(const thread_block_tile<Size, Other>& tile)
      : rank_(tile.meta_group_rank()), tiles_(tile.meta_group_size()) {}

  static WARPSIM_DEVICE void sync() { __syncwarp(mask()); }
  static WARPSIM_DEVICE unsigned thread_rank() { return thread_block::thread_rank() % Size; }
  static WARPSIM_DEVICE constexpr unsigned num_threads() { return Size; }
  static WARPSIM_DEVICE constexpr unsigned size() { return Size; }
  WARPSIM_DEVICE unsigned meta_group_rank() const { return rank_; }
  WARPSIM_DEVICE unsigned meta_group_size() const { return tiles_; }

  template <class T> WARPSIM_DEVICE T shfl(T value, int rank) const { return __shfl_sync(mask(), value, rank, Size); }
  template <class T> WARPSIM_DEVICE T shfl_up(T value, int by) const { return __shfl_up_sync(mask(), value, by, Size); }
  template <class T> WARPSIM_DEVICE T shfl_down(T value, int by) const { return __shfl_down_sync(mask(), value, by, Size); }
  template <class T> WARPSIM_DEVICE T shfl_xor(T value, int bits) const { return __shfl_xor_sync(mask(), value, bits, Size); }
  WARPSIM_DEVICE int any(int vote) const { return __any_sync(mask(), vote); }
  WARPSIM_DEVICE int all(int vote) const { return __all_sync(mask(), vote); }
  WARPSIM_DEVICE unsigned ballot(int vote) const { return __ballot_sync(mask(), vote) >> first_lane(); }

 private:
  static WARPSIM_DEVICE unsigned first_lane() { return thread_block::thread_rank() % 32 / Size * Size; }
  static WARPSIM_DEVICE unsigned mask() { return ~0u >> (32 - Size) << first_lane(); }

  unsigned rank_, tiles_;
};

class grid_group {
 public:
  static WARPSIM_DEVICE unsigned long long block_rank() {
    return (1ull * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  static WARPSIM_DEVICE unsigned long long num_blocks() { return 1ull * gridDim.x * gridDim.y * gridDim.z; }
  static WARPSIM_DEVICE unsigned long long thread_rank() { return block_rank() * thread_block::size() + thread_block::thread_rank(); }
  static WARPSIM_DEVICE unsigned long long num_threads() { return num_blocks() * thread_block::size(); }
  static WARPSIM_DEVICE unsigned long long size() { return num_threads(); }
  static WARPSIM_DEVICE bool is_valid() { return workspace() != nullptr; }

  /// The count of arrivals only grows: each barrier ends at the next multiple of the number of blocks.
  static WARPSIM_DEVICE void sync() {
    if (!is_valid()) __trap();
    __syncthreads();
    if (thread_block::thread_rank() == 0) {
      unsigned* arrivals = workspace() + 1;
      const unsigned blocks = num_blocks();
      __threadfence();
      const unsigned complete = (atomicAdd(arrivals, 1u) / blocks + 1) * blocks;
      unsigned seen;
      do {
        asm volatile("ld.acquire.gpu.u32 %0, [%1];" : "=r"(seen) : "l"(arrivals) : "memory");
      } while (seen < complete);
    }
    __syncthreads();
  }

 private:
  /// Zeroed memory that a cooperative launch provides.
  static WARPSIM_DEVICE unsigned* workspace() {
    unsigned high, low;
    asm("mov.u32 %0, %%envreg1;" : "=r"(high));
    asm("mov.u32 %0, %%envreg2;" : "=r"(low));
    return reinterpret_cast<unsigned*>(1ull * high << 32 | low);
  }
};

WARPSIM_DEVICE thread_block this_thread_block() { return {}; }
WARPSIM_DEVICE grid_group this_grid() { return {}; }
template <class Group> WARPSIM_DEVICE void sync(const Group& group) { group.sync(); }

template <unsigned Size, class Parent>
WARPSIM_DEVICE thread_block_tile<Size, Parent> tiled_partition(const Parent& parent) {
  return {parent.thread_rank() / Size, (parent.size() + Size - 1) / Size};
}

}  // namespace cooperative_groups
// clang-format on
