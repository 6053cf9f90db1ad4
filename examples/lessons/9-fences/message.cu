__device__ unsigned data, flag, got;
__global__ void message() {
  if (blockIdx.x == 0) {
    data = 42;
    atomicExch(&flag, 1);
  } else {
    while (atomicOr(&flag, 0) == 0) {}
    got = data;
  }
}
