#include "shared.h"

extern __device__ int base;
__device__ int twice(int value);

// Each file has its own of these two.
static __device__ int result = 1;
static __global__ void compute() { result += twice(base); }

int run_both(dim3 block) {
  int value = 0;
  compute<<<1, block>>>();
  cudaMemcpyFromSymbol(&value, result, sizeof value);
  return value + run_other();
}
