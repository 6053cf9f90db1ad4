// The grid has 128 threads for 100 elements.
//
// $ warpsim run out-of-bounds.cu --kernel faulty --grid 4 --arg 'data=f32[100]:iota' --arg n=100
//   error[out-of-bounds]
// $ warpsim run out-of-bounds.cu --kernel repaired --grid 4 --arg 'data=f32[100]:iota' --arg n=100
//   warpsim: no findings

__global__ void faulty(float* data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  data[i] /= n;
}

__global__ void repaired(float* data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) data[i] /= n;
}
