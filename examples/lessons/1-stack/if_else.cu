__global__ void if_else() {
  unsigned i = threadIdx.x, x;
  if (i < 3)
    x = i + 100;
  else
    x = i * 2;
}
