// A warp reads what another warp writes, with no barrier between.
//
// $ warpsim run race.cu --kernel faulty --block 64 --arg 'data=i32[64]:iota'
//   error[race]
// $ warpsim run race.cu --kernel repaired --block 64 --arg 'data=i32[64]:iota'
//   warpsim: no findings

__global__ void faulty(int* data) {
  __shared__ int tile[64];
  tile[threadIdx.x] = data[threadIdx.x];
  data[threadIdx.x] = tile[63 - threadIdx.x];
}

__global__ void repaired(int* data) {
  __shared__ int tile[64];
  tile[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  data[threadIdx.x] = tile[63 - threadIdx.x];
}
