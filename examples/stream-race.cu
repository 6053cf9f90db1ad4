// The host reads the target of a copy that it has not waited for.
//
// $ warpsim run stream-race.cu -- faulty
//   error[stream-race]
// $ warpsim run stream-race.cu -- repaired
//   warpsim: no findings

#include <cstdio>
#include <cstring>

__global__ void answer(int* out) { *out = 42; }

void faulty() {
  int *device, *host;
  cudaMalloc(&device, sizeof(int));
  cudaMallocHost(&host, sizeof(int));
  answer<<<1, 1>>>(device);
  cudaMemcpyAsync(host, device, sizeof(int), cudaMemcpyDeviceToHost);
  printf("%d\n", *host);
}

void repaired() {
  int *device, *host;
  cudaMalloc(&device, sizeof(int));
  cudaMallocHost(&host, sizeof(int));
  answer<<<1, 1>>>(device);
  cudaMemcpyAsync(host, device, sizeof(int), cudaMemcpyDeviceToHost);
  cudaStreamSynchronize(0);
  printf("%d\n", *host);
}

int main(int argc, char** argv) { argc > 1 && strcmp(argv[1], "repaired") == 0 ? repaired() : faulty(); }
