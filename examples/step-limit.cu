// A loop steps over the value that would end it.
//
// $ warpsim run step-limit.cu --kernel faulty --block 1 --arg 'data=i32[8]:zeros' --arg n=7 --max-steps 10000
//   error[step-limit]
// $ warpsim run step-limit.cu --kernel repaired --block 1 --arg 'data=i32[8]:zeros' --arg n=7 --max-steps 10000
//   warpsim: no findings

__global__ void faulty(volatile int* data, unsigned n) {
  for (unsigned i = 0; i != n; i += 2) data[i % 8] = i;
}

__global__ void repaired(volatile int* data, unsigned n) {
  for (unsigned i = 0; i < n; i += 2) data[i % 8] = i;
}
