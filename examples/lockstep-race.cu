// Lanes swap values through shared memory, which works only while they run together.
//
// $ warpsim run lockstep-race.cu --kernel faulty --arg 'data=i32[32]:iota'
//   warning[lockstep-race]
// $ warpsim run lockstep-race.cu --kernel repaired --arg 'data=i32[32]:iota'
//   warpsim: no findings

__global__ void faulty(int* data) {
  volatile __shared__ int tile[32];
  tile[threadIdx.x] = data[threadIdx.x];
  data[threadIdx.x] = tile[threadIdx.x ^ 1];
}

__global__ void repaired(int* data) {
  __shared__ int tile[32];
  tile[threadIdx.x] = data[threadIdx.x];
  __syncwarp();
  data[threadIdx.x] = tile[threadIdx.x ^ 1];
}
