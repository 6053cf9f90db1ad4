// A block has too many threads, so the kernel never runs, and the program does not ask.
//
// $ warpsim run failed-launch.cu -- faulty
//   error[failed-launch]
// $ warpsim run failed-launch.cu -- repaired
//   warpsim: no findings

#include <cstdio>
#include <cstring>

__global__ void clear(int* data) { data[blockIdx.x * blockDim.x + threadIdx.x] = 0; }

void faulty() {
  int* data;
  cudaMalloc(&data, 2048 * sizeof(int));
  clear<<<1, 2048>>>(data);
}

void repaired() {
  int* data;
  cudaMalloc(&data, 2048 * sizeof(int));
  clear<<<8, 256>>>(data);
}

int main(int argc, char** argv) { argc > 1 && strcmp(argv[1], "repaired") == 0 ? repaired() : faulty(); }
