// An assertion catches a bin that is one too large.
//
// $ warpsim run trap.cu --kernel faulty --arg 'values=i32[32]:iota' --arg 'bins=i32[8]:zeros'
//   error[trap]
// $ warpsim run trap.cu --kernel repaired --arg 'values=i32[32]:iota' --arg 'bins=i32[8]:zeros'
//   warpsim: no findings

#include <cassert>

__global__ void faulty(const int* values, int* bins) {
  int bin = (values[threadIdx.x] + 3) / 4;
  assert(bin < 8);
  atomicAdd(&bins[bin], 1);
}

__global__ void repaired(const int* values, int* bins) {
  int bin = values[threadIdx.x] / 4;
  assert(bin < 8);
  atomicAdd(&bins[bin], 1);
}
