// With no argument it wants two devices.
#include <cstring>

#include "expect.h"

__global__ void add(int* to, const int* from) { *to += *from; }

// Every value is live across the barrier, so it needs over 64 registers.
__global__ void hungry(volatile float* data) {
  float kept[96];
#pragma unroll
  for (int i = 0; i < 96; ++i) kept[i] = data[i * 1024 + threadIdx.x];
  __syncthreads();
#pragma unroll
  for (int i = 0; i < 96; ++i) data[i * 1024 + threadIdx.x] = kept[95 - i];
}

int main(int argc, char** argv) {
  const auto is = [&](const char* name) { return argc > 1 && strcmp(argv[1], name) == 0; };
  if (is("describe")) {
    cudaDeviceProp device;
    OK(cudaGetDeviceProperties(&device, 0));
    return printf("%d.%d %d\n", device.major, device.minor, device.multiProcessorCount) < 0;
  }
  if (is("registers")) {
    float* data;
    OK(cudaMalloc(&data, 96 * 4096));
    OK(cudaMemset(data, 0, 96 * 4096));
    hungry<<<1, 1024>>>(data);
    return puts(cudaGetErrorName(cudaGetLastError())) < 0;
  }
  int *numbers[2], value = 21;
  EXPECT(cudaSetDevice(2) == cudaErrorInvalidDevice);
  for (int device = 0; device < 2; ++device) {
    OK(cudaSetDevice(device));
    OK(cudaMalloc(&numbers[device], sizeof value));
  }
  OK(cudaMemcpy(numbers[0], &value, sizeof value, cudaMemcpyHostToDevice));
  OK(cudaMemcpyPeer(numbers[1], 1, numbers[0], 0, sizeof value));
  if (!is("no-access")) OK(cudaDeviceEnablePeerAccess(0, 0));
  add<<<1, 1>>>(numbers[1], numbers[0]);
  OK(cudaMemcpy(&value, numbers[1], sizeof value, cudaMemcpyDeviceToHost));
  EXPECT(value == 42);
  EXPECT(cudaDeviceEnablePeerAccess(0, 0) == cudaErrorPeerAccessAlreadyEnabled);
  printf("done\n");
}
