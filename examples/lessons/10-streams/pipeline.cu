#include <cstdio>
#include <cstring>

__global__ void add_one(int* data) {
  data[threadIdx.x] += 1;
}

int main(int argc, char** argv) {
  const auto wants = [&](const char* word) { return argc > 1 && strstr(argv[1], word); };
  int *host, *data;
  cudaMallocHost(&host, 4 * sizeof(int));
  cudaMalloc(&data, 4 * sizeof(int));
  for (int i = 0; i < 4; ++i) host[i] = 10 * i;
  cudaStream_t copies, kernels;
  cudaStreamCreate(&copies);
  cudaStreamCreate(&kernels);
  cudaEvent_t copied;
  cudaEventCreate(&copied);

  cudaMemcpyAsync(data, host, 4 * sizeof(int), cudaMemcpyHostToDevice, copies);
  cudaEventRecord(copied, copies);
  if (wants("event")) cudaStreamWaitEvent(kernels, copied, 0);
  add_one<<<1, 4, 0, kernels>>>(data);
  cudaMemcpyAsync(host, data, 4 * sizeof(int), cudaMemcpyDeviceToHost, kernels);
  if (wants("sync")) cudaStreamSynchronize(kernels);
  printf("%d\n", host[3]);
}
