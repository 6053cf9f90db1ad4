// All 32 lanes run a shuffle whose mask names only 16.
//
// $ warpsim run warp-sync.cu --kernel faulty --arg 'data=i32[32]:iota'
//   error[warp-sync]
// $ warpsim run warp-sync.cu --kernel repaired --arg 'data=i32[32]:iota'
//   warpsim: no findings

__global__ void faulty(int* data) {
  int value = data[threadIdx.x];
  data[threadIdx.x] = __shfl_sync(0x0000ffff, value, 0);
}

__global__ void repaired(int* data) {
  int value = data[threadIdx.x];
  data[threadIdx.x] = __shfl_sync(0xffffffff, value, 0);
}
