#include "shared.h"

__device__ int base = 20;
__device__ int twice(int value) { return 2 * value; }

static __device__ int result = 100;
static __global__ void compute() { result += 5 * base; }

int run_other() {
  int value = 0;
  compute<<<1, 1>>>();
  cudaMemcpyFromSymbol(&value, result, sizeof value);
  return value;
}
