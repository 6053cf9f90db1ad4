__global__ void fill(int* out, int N) {
  int i = 0;
  do {
    int index = i + threadIdx.x;
    out[index] = index;
    i += warpSize;
  } while (i < N);
}
