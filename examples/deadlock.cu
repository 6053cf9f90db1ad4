// Every lane contends for one lock. The winner waits at the end of the loop for the losers, who wait for it.
//
// $ warpsim run deadlock.cu --kernel faulty --arg 'lock=i32[]:0' --arg 'total=i32[]:0'
//   error[deadlock]
// $ warpsim run deadlock.cu --kernel repaired --arg 'lock=i32[]:0' --arg 'total=i32[]:0'
//   warpsim: no findings

__global__ void faulty(int* lock, int* total) {
  while (atomicCAS(lock, 0, 1) != 0) {}
  __threadfence();
  *total += 1;
  __threadfence();
  atomicExch(lock, 0);
}

// One lane of each warp contends, on behalf of all.
__global__ void repaired(int* lock, int* total) {
  int lanes = __popc(__ballot_sync(0xffffffff, true));
  if (threadIdx.x % 32 != 0) return;
  while (atomicCAS(lock, 0, 1) != 0) {}
  __threadfence();
  *total += lanes;
  __threadfence();
  atomicExch(lock, 0);
}
