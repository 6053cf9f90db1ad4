__global__ void clean(int* data) { data[threadIdx.x] = 0; }
__global__ void often(int* data) { data[0] = threadIdx.x; }
__global__ void last(int* data) { data[1] = threadIdx.x; }

int main() {
  int* data;
  cudaMalloc(&data, 256);
  clean<<<1, 64>>>(data);
  for (int lap = 0; lap < 12; ++lap) often<<<1, 64>>>(data);
  last<<<1, 64>>>(data);
}
