// Threads past the end of the data return before the barrier.
//
// $ warpsim run barrier-divergence.cu --kernel faulty --block 64 --arg 'data=i32[50]:iota' --arg n=50
//   warning[barrier-divergence]
// $ warpsim run barrier-divergence.cu --kernel repaired --block 64 --arg 'data=i32[50]:iota' --arg n=50
//   warpsim: no findings

__global__ void faulty(int* data, int n) {
  __shared__ int tile[64];
  int i = threadIdx.x;
  if (i >= n) return;
  tile[i] = data[i];
  __syncthreads();
  data[i] = tile[n - 1 - i];
}

__global__ void repaired(int* data, int n) {
  __shared__ int tile[64];
  int i = threadIdx.x;
  if (i < n) tile[i] = data[i];
  __syncthreads();
  if (i < n) data[i] = tile[n - 1 - i];
}
