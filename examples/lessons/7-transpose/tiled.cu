__global__ void tiled(int* in, int* out,
                      int pitch) {
  __shared__ int tile[2048];
  int x = threadIdx.x, y = threadIdx.y;
  tile[y * pitch + x] = in[y * 32 + x];
  __syncthreads();
  out[y * 32 + x] = tile[x * pitch + y];
}
