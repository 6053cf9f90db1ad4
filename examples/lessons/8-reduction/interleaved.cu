__device__ unsigned sum;
__global__ void interleaved() {
  __shared__ unsigned part[64];
  unsigned i = threadIdx.x, x = i;
  part[i] = x;
  for (int s = 1; s < 64; s *= 2) {
    __syncthreads();
    if (i % (2 * s) == 0)
      part[i] = x += part[i + s];
  }
  if (i == 0) sum = x;
}
