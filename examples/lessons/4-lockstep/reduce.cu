__global__ void reduce(unsigned* sum) {
  volatile __shared__ unsigned part[8];
  unsigned i = threadIdx.x, x = i;
  for (int s = 4; s > 0; s /= 2) {
    part[i] = x;
    x += part[i ^ s];
  }
  atomicMax(sum, x);
}
