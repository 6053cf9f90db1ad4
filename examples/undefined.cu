// A GPU's printf has no `z` size, although the host's has.
//
// $ warpsim run undefined.cu --kernel faulty --block 1
//   warning[undefined]
// $ warpsim run undefined.cu --kernel repaired --block 1
//   warpsim: no findings
#include <cstdio>

__global__ void faulty() { printf("%zu\n", sizeof(double)); }

__global__ void repaired() { printf("%llu\n", static_cast<unsigned long long>(sizeof(double))); }
