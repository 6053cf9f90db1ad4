// The workloads of `./bootstrap bench`. Each leans on another part of the simulator.

// Streams through global memory.
__global__ void blend(const float* a, const float* b, float* out, float weight) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = a[i] + weight * (b[i] - a[i]);
}

// Shared memory and a barrier, in two dimensions.
__global__ void transpose(const float* in, float* out, int size) {
  __shared__ float tile[16][17];
  int x = blockIdx.x * 16, y = blockIdx.y * 16;
  tile[threadIdx.y][threadIdx.x] = in[(y + threadIdx.y) * size + x + threadIdx.x];
  __syncthreads();
  out[(x + threadIdx.y) * size + y + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}

// Shuffles, and one atomic for each warp.
__global__ void total(const int* values, int* sum) {
  int value = values[blockIdx.x * blockDim.x + threadIdx.x];
  for (int distance = 16; distance > 0; distance /= 2) value += __shfl_down_sync(0xffffffff, value, distance);
  if (threadIdx.x % 32 == 0) atomicAdd(sum, value);
}

// Divergent loops of integer arithmetic.
__global__ void collatz(unsigned* steps) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x, count = 0;
  for (unsigned n = i % 65536 + 1; n != 1; ++count) n = n % 2 == 0 ? n / 2 : 3 * n + 1;
  steps[i] = count;
}

// Float arithmetic on broadcasts from shared memory.
__global__ void attract(const float* positions, float* forces, int count) {
  __shared__ float others[256];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float own = positions[i], force = 0;
  for (int start = 0; start < count; start += 256) {
    others[threadIdx.x] = positions[start + threadIdx.x];
    __syncthreads();
    for (int k = 0; k < 256; ++k) {
      float distance = others[k] - own;
      force += distance / (distance * distance + 0.01f);
    }
    __syncthreads();
  }
  forces[i] = force;
}
