__device__ unsigned count;
__global__ void plain() {
  count += 1;
}
