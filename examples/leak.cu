// Each round of a loop allocates, and none frees.
//
// $ warpsim run leak.cu --check all,leak -- faulty
//   error[leak]
// $ warpsim run leak.cu --check all,leak -- repaired
//   warpsim: no findings

#include <cstdio>
#include <cstring>

__global__ void clear(int* data) { data[threadIdx.x] = 0; }

void faulty() {
  for (int round = 0; round < 3; ++round) {
    int* scratch;
    cudaMalloc(&scratch, 32 * sizeof(int));
    clear<<<1, 32>>>(scratch);
  }
}

void repaired() {
  for (int round = 0; round < 3; ++round) {
    int* scratch;
    cudaMalloc(&scratch, 32 * sizeof(int));
    clear<<<1, 32>>>(scratch);
    cudaFree(scratch);
  }
}

int main(int argc, char** argv) { argc > 1 && strcmp(argv[1], "repaired") == 0 ? repaired() : faulty(); }
