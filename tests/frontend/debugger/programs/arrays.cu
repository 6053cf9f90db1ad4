__constant__ int weights[4] = {3, -1, 4, 1};
__device__ long long total = -5000000000;

__global__ void transpose(float* out, unsigned width) {
  __shared__ float tile[4][8];
  int x = threadIdx.x % 8, y = threadIdx.x / 8;
  int corners[2][2] = {{x, y}, {-x, -y}};
  float2 centre = make_float2(x + 0.5f, y + 0.5f);
  tile[y][x] = 10 * y + x + centre.x - centre.y;
  __syncthreads();
  float* p = &tile[y][x];
  float** indirect = &p;
  float sum = 0;
  for (int i = 0; i < 4; ++i) {
    sum += weights[i] * tile[i][x] + corners[i % 2][i / 2];  // thread 21: i; x; y; corners; centre; tile[y][x]; tile[2]; *p; p[-1]; **indirect; weights; total
  }
  out[x * width + y] = sum + **indirect + total;  // thread 10: sum; width; sum / 4 - x; x < y || width == 4; weights[x] << 2; corners[1][0]
}

int main() {
  float* out;
  cudaMalloc(&out, 32 * sizeof(float));
  transpose<<<1, 32>>>(out, 4);
  return cudaDeviceSynchronize();
}
