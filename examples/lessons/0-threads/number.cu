__global__ void number(int* out) {
  int i = blockIdx.x * blockDim.x
        + threadIdx.x;
  out[i] = i;
}
