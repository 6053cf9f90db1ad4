__global__ void choose(unsigned b) {
  unsigned a = threadIdx.x;
  unsigned x =
      a > b ? a * a * a + 1 : b;
  x += a;  // use the result
}
