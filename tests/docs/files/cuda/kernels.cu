#include "helpers.h"

__device__ int twice(int value);
__global__ void kernel(int* out, int value) { *out = twice(value); }

int doubled_on_device(int value) {
  int* out = nullptr;
  cudaMalloc(&out, sizeof value);
  kernel<<<1, 1>>>(out, value);
  cudaMemcpy(&value, out, sizeof value, cudaMemcpyDeviceToHost);
  return value;
}
