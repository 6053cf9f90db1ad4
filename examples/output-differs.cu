// A kernel takes a warp to have 32 lanes.
//
// $ warpsim run output-differs.cu --kernel faulty --arg 'data=i32[32]:iota' --explore 2 --warp-size 32,16
//   error[output-differs]
// $ warpsim run output-differs.cu --kernel repaired --arg 'data=i32[32]:iota' --explore 2 --warp-size 32,16
//   warpsim: no findings

// Both give every thread of the block the first element.
__global__ void faulty(int* data) {
  data[threadIdx.x] = __shfl_sync(0xffffffff, data[threadIdx.x], 0);
}

__global__ void repaired(int* data) {
  int first = data[0];
  __syncthreads();
  data[threadIdx.x] = first;
}
