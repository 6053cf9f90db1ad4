__global__ void nested() {
  unsigned i = threadIdx.x;
  if (i < 6) {
    if (i < 2)
      i += 100;
    i *= 2;
  }
  i += 1;
}
