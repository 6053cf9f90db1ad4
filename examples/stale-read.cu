// A lock is taken with no fence after it, so the total may be read from before the last holder's write.
//
// $ warpsim run stale-read.cu --kernel faulty --grid 2 --block 1 --arg 'lock=i32[]:0' --arg 'total=i32[]:0'
//   warning[stale-read]
// $ warpsim run stale-read.cu --kernel repaired --grid 2 --block 1 --arg 'lock=i32[]:0' --arg 'total=i32[]:0'
//   warpsim: no findings

__global__ void faulty(int* lock, int* total) {
  while (atomicCAS(lock, 0, 1) != 0) {}
  *total += 1;
  __threadfence();
  atomicExch(lock, 0);
}

__global__ void repaired(int* lock, int* total) {
  while (atomicCAS(lock, 0, 1) != 0) {}
  __threadfence();
  *total += 1;
  __threadfence();
  atomicExch(lock, 0);
}
