// Only the first n elements of the tile are written, but all are read.
//
// $ warpsim run uninitialized.cu --kernel faulty --arg 'data=i32[32]:iota' --arg n=20
//   error[uninitialized]
// $ warpsim run uninitialized.cu --kernel repaired --arg 'data=i32[32]:iota' --arg n=20
//   warpsim: no findings

__global__ void faulty(int* data, int n) {
  __shared__ int tile[32];
  int i = threadIdx.x;
  if (i < n) tile[i] = data[i];
  __syncthreads();
  data[i] = tile[31 - i];
}

__global__ void repaired(int* data, int n) {
  __shared__ int tile[32];
  int i = threadIdx.x;
  tile[i] = i < n ? data[i] : 0;
  __syncthreads();
  data[i] = tile[31 - i];
}
