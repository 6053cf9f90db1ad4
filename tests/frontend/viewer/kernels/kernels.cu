#include "odd.cuh"

__global__ void in_header(int* data) { double_if_odd(data + threadIdx.x); }

__global__ void numbers(int* whole, float* real) {
  whole[threadIdx.x] = whole[threadIdx.x] - 4;
  real[threadIdx.x] = real[threadIdx.x] + 1000.125f;
}

__global__ void vectors(float4* in, float* out) {
  __shared__ __align__(16) float row[256];
  reinterpret_cast<float4*>(row)[threadIdx.x] = in[threadIdx.x];
  out[threadIdx.x] = row[255 - 4 * threadIdx.x];
}

__global__ void two_arrays(int* data) {
  __shared__ int left[32], right[32];
  volatile int* own = threadIdx.x < 16 ? left : right;
  own[threadIdx.x % 16] = 1;
}

__global__ void long_loop(unsigned* data, int laps) {
  unsigned value = data[threadIdx.x];
#pragma unroll 1
  for (int lap = 0; lap < laps; ++lap) {
    value = value * 5 + 1;
    if (lap == laps / 2) data[threadIdx.x] = value;
  }
}

__global__ void wrong_barriers() {
  if (threadIdx.x < 32) {
    asm volatile("bar.sync 1, 64;");
  } else {
    asm volatile("bar.sync 2, 64;");
  }
}

__global__ void late_race(int* data) {
  __shared__ int tile[1024];
#pragma unroll 1
  for (int lap = 0; lap < 60; ++lap) __syncthreads();
  tile[threadIdx.x] = data[threadIdx.x];
  if (threadIdx.x == 0) data[0] = tile[1023];
}

__global__ void long_line(int* data) {
  data[64] = 1;  // The rest of this line is far wider than the panel that shows it. The rest of this line is far wider than the panel that shows it. The rest of this line is far wider than the panel that shows it. The rest of this line is far wider than the panel that shows it. Its start must stay in view.
}

template <class... Types>
__global__ void long_name(int* data) { data[0] = 1; }
template <class, class>
struct AVeryLongNameOfATemplateThatNests {};
using Nested = AVeryLongNameOfATemplateThatNests<AVeryLongNameOfATemplateThatNests<int, int>, float>;
template __global__ void long_name<Nested, Nested, Nested, Nested>(int*);
