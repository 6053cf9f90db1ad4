// Each thread counts the Collatz steps from its own number down to 1. Lanes leave the loop at different times, so most
// of the warp idles while it waits for the slowest: 27 takes 111 steps.
//
// $ warpsim run collatz.cu --block 32 --arg 'steps=u32[32]' --print steps --stats
//   0,   1,   7,   2,   5,   8,  16,   3,  19,   6,  14,   9,   9,  17,  17,   4,
//   SIMT efficiency

__global__ void collatz(unsigned* steps) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned count = 0;
  for (unsigned n = i + 1; n != 1; ++count) {
    n = n % 2 == 0 ? n / 2 : 3 * n + 1;
  }
  steps[i] = count;
}
