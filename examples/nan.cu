// The mean of an empty bin is zero divided by zero.
//
// $ warpsim run nan.cu --kernel faulty --block 3 --arg 'sums=f32[]:6,0,5' --arg 'counts=i32[]:3,0,2' --check all,nan
//   error[nan]
// $ warpsim run nan.cu --kernel repaired --block 3 --arg 'sums=f32[]:6,0,5' --arg 'counts=i32[]:3,0,2' --check all,nan
//   warpsim: no findings

__global__ void faulty(float* sums, const int* counts) {
  int bin = threadIdx.x;
  float mean = sums[bin] / counts[bin];
  sums[bin] = 100 * mean;
}

__global__ void repaired(float* sums, const int* counts) {
  int bin = threadIdx.x;
  float mean = counts[bin] != 0 ? sums[bin] / counts[bin] : 0;
  sums[bin] = 100 * mean;
}
