__global__ void lanes(int* out) {
  int lane = threadIdx.x % warpSize;
  if (lane < 3)
    out[threadIdx.x] = lane + 1;
}
