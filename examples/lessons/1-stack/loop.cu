__global__ void loop() {
  int n = threadIdx.x;
  do n -= 3;
  while (n >= 0);
}
