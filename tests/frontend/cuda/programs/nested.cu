#include "expect.h"

__global__ void append(int* number, int digit) { *number = *number * 10 + digit; }

__global__ void descend(int* number, int depth) {
  if (depth == 0) return;
  append<<<1, 1>>>(number, depth);
  descend<<<1, 1>>>(number, depth - 1);
}

int main() {
  int* number;
  OK(cudaMallocManaged(&number, sizeof *number));
  *number = 0;
  descend<<<1, 1>>>(number, 3);
  OK(cudaDeviceSynchronize());
  EXPECT(*number == 321);
  printf("done\n");
}
