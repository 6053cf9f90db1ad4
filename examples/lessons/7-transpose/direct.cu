__global__ void direct(int* in, int* out) {
  int x = threadIdx.x, y = threadIdx.y;
  int value = in[y * 32 + x];
  out[x * 32 + y] = value;
}
