// The runtime API. The codes in refusals() and after_fault() are those that an H100 gives with CUDA 13.
#include <cuda_runtime.h>

#include <thread>
#include <vector>

#include "expect.h"

__device__ int table[4] = {1, 2, 3, 4};
__constant__ int factor;

__global__ void scale(int* values) { values[threadIdx.x] = values[threadIdx.x] * factor + table[threadIdx.x % 4]; }
__global__ void __launch_bounds__(64) increment(int* values) { values[threadIdx.x]++; }

int at(const int* on_device) {
  int value = -1;
  OK(cudaMemcpy(&value, on_device, sizeof value, cudaMemcpyDeviceToHost));
  return value;
}

cudaMemoryType type_of(const void* pointer) {
  cudaPointerAttributes attributes;
  OK(cudaPointerGetAttributes(&attributes, pointer));
  return attributes.type;
}

void symbols_and_kinds_of_memory() {
  const int ten = 10, start[4] = {5, 6, 7, 8};
  int *device, *managed, *pinned, *address, registered[4];
  OK(cudaMemcpyToSymbol(factor, &ten, sizeof ten));
  OK(cudaMemcpyToSymbol(table, &ten, sizeof ten, 3 * sizeof(int)));
  OK(cudaMallocAsync(&device, sizeof start, 0));
  OK(cudaMallocManaged(&managed, sizeof start));
  OK(cudaMallocHost(&pinned, sizeof start));
  OK(cudaHostRegister(registered, sizeof registered, 0));
  EXPECT(cudaHostRegister(registered + 1, 4, 0) == cudaErrorHostMemoryAlreadyRegistered);
  for (int* values : {device, managed, pinned, +registered}) {
    OK(cudaMemcpy(values, start, sizeof start, cudaMemcpyDefault));
    scale<<<1, 4>>>(values);
    EXPECT(at(values) == 51 && at(values + 3) == 90);
  }
  EXPECT(managed[1] == 62 && pinned[1] == 62 && registered[1] == 62);
  EXPECT(type_of(device + 1) == cudaMemoryTypeDevice && type_of(managed) == cudaMemoryTypeManaged);
  EXPECT(type_of(pinned) == cudaMemoryTypeHost && type_of(start) == cudaMemoryTypeUnregistered);
  OK(cudaGetSymbolAddress((void**)&address, table));
  EXPECT(at(address + 2) == 3);
  OK(cudaHostUnregister(registered));
  OK(cudaFreeHost(pinned));
  OK(cudaFree(managed));
  OK(cudaFreeAsync(device, 0));
}

void pitched_memory() {
  int cube[2][3][4], corner[2][2][2];
  for (int i = 0; i < 24; ++i) cube[i / 12][i / 4 % 3][i % 4] = i;
  cudaMemcpy3DParms up = {}, down = {};
  up.extent = make_cudaExtent(sizeof cube[0][0], 3, 2);
  OK(cudaMalloc3D(&up.dstPtr, up.extent));
  EXPECT(up.dstPtr.pitch == 512);
  up.srcPtr = make_cudaPitchedPtr(cube, sizeof cube[0][0], 4, 3);
  up.kind = down.kind = cudaMemcpyDefault;
  OK(cudaMemcpy3D(&up));
  OK(cudaMemset2D((char*)up.dstPtr.ptr + 12, up.dstPtr.pitch, 0, 4, 3));
  down.srcPtr = up.dstPtr;
  down.srcPos = make_cudaPos(2 * sizeof(int), 1, 0);
  down.dstPtr = make_cudaPitchedPtr(corner, sizeof corner[0][0], 2, 2);
  down.extent = make_cudaExtent(sizeof corner[0][0], 2, 2);
  OK(cudaMemcpy3D(&down));
  EXPECT(corner[0][0][0] == 6 && corner[0][1][1] == 0 && corner[1][0][0] == 18 && corner[1][1][1] == 23);
  OK(cudaFree(up.dstPtr.ptr));
}

void one_host_thread(int launches) {
  cudaStream_t stream;
  cudaEvent_t start, end;
  int *counter, called = 0;
  float milliseconds = -1;
  OK(cudaStreamCreate(&stream));
  OK(cudaEventCreate(&start));
  OK(cudaEventCreate(&end));
  OK(cudaMalloc(&counter, sizeof(int)));
  OK(cudaMemsetAsync(counter, 0, sizeof(int), stream));
  OK(cudaEventRecord(start, stream));
  for (int i = 0; i < launches; ++i) increment<<<1, 1, 0, stream>>>(counter);
  OK(cudaLaunchHostFunc(
      stream, [](void* flag) { ++*static_cast<int*>(flag); }, &called));
  OK(cudaEventRecord(end, stream));
  OK(cudaStreamSynchronize(stream));
  OK(cudaEventElapsedTime(&milliseconds, start, end));
  EXPECT(at(counter) == launches && called == 1 && milliseconds > 0);
  OK(cudaGetLastError());
  OK(cudaStreamDestroy(stream));
  OK(cudaFree(counter));
}

void host_threads() {
  EXPECT(cudaSetDevice(1) == cudaErrorInvalidDevice);  // The last error is this thread's alone.
  std::vector<std::thread> threads;
  for (int i = 1; i <= 4; ++i) threads.emplace_back(one_host_thread, 20 * i);
  for (std::thread& thread : threads) thread.join();
  EXPECT(cudaGetLastError() == cudaErrorInvalidDevice);
}

void queries() {
  cudaDeviceProp properties;
  int value = 0, grid = 0, block = 0;
  OK(cudaGetDeviceProperties(&properties, 0));
  OK(cudaDeviceGetAttribute(&value, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0));
  EXPECT(properties.warpSize == 32 && properties.sharedMemPerBlockOptin == 232448 && value == 232448);
  OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&value, scale, 256, 40000));
  OK(cudaOccupancyMaxPotentialBlockSize(&grid, &block, increment));
  EXPECT(value == 5 && block == 64 && grid == 32 * properties.multiProcessorCount);
}

void refusals() {
  int *device, *pinned, host[9] = {};
  void* arguments[] = {&device};
  float milliseconds;
  cudaEvent_t event;
  OK(cudaMalloc(&device, 32));
  OK(cudaMallocHost(&pinned, 32));
  OK(cudaEventCreate(&event));
  EXPECT(cudaMemcpy(device, host, 36, cudaMemcpyHostToDevice) == cudaErrorInvalidValue);
  EXPECT(cudaMemcpy(host, device, 4, cudaMemcpyHostToDevice) == cudaErrorInvalidValue);
  EXPECT(cudaMemcpy(device, host, 4, cudaMemcpyDeviceToDevice) == cudaErrorInvalidValue);
  EXPECT(cudaMemcpy(device, host, 4, cudaMemcpyKind(9)) == cudaErrorInvalidMemcpyDirection);
  EXPECT(cudaMemset(host, 0, 4) == cudaErrorInvalidValue);
  EXPECT(cudaMemcpyToSymbol(table, host, 20) == cudaErrorInvalidValue);
  EXPECT(cudaMemcpyToSymbol(host, host, 4) == cudaErrorInvalidSymbol);
  EXPECT(cudaFree(device + 1) == cudaErrorInvalidValue && cudaFree(pinned) == cudaErrorInvalidValue);
  EXPECT(cudaHostUnregister(host) == cudaErrorHostMemoryNotRegistered);
  EXPECT(cudaEventElapsedTime(&milliseconds, event, event) == cudaErrorInvalidResourceHandle);
  EXPECT(cudaLaunchCooperativeKernel(scale, 99999, 32, arguments) == cudaErrorCooperativeLaunchTooLarge);
  increment<<<1, 128>>>(device);
  EXPECT(cudaPeekAtLastError() == cudaErrorInvalidValue && cudaGetLastError() == cudaErrorInvalidValue);
  OK(cudaGetLastError());
  OK(cudaFree(device));
  EXPECT(cudaFree(device) == cudaErrorInvalidValue);
}

void pools_and_hints() {
  cudaMemPool_t pool;
  int *pooled, *managed;
  OK(cudaDeviceGetMemPool(&pool, 0));
  OK(cudaMallocFromPoolAsync((void**)&pooled, sizeof(int), pool, 0));
  OK(cudaMemsetAsync(pooled, 1, sizeof(int)));
  EXPECT(at(pooled) == 0x01010101);
  OK(cudaMemPoolTrimTo(pool, 0));
  OK(cudaMallocManaged(&managed, sizeof(int)));
  OK(cudaMemPrefetchAsync(managed, sizeof(int), cudaMemLocation{cudaMemLocationTypeDevice, 0}, 0));
}

void after_reset() {
  int last = 0;
  OK(cudaDeviceReset());
  OK(cudaMemcpyFromSymbol(&last, table, sizeof last, 3 * sizeof(int)));
  EXPECT(last == 4);
}

void after_fault() {
  int count, *memory;
  increment<<<1, 1>>>(nullptr);
  OK(cudaGetLastError());
  EXPECT(cudaDeviceSynchronize() == cudaErrorIllegalAddress && cudaGetLastError() == cudaErrorIllegalAddress);
  OK(cudaGetLastError());
  EXPECT(cudaMalloc(&memory, 4) == cudaErrorIllegalAddress);
  OK(cudaGetDeviceCount(&count));
  OK(cudaDeviceReset());
  EXPECT(cudaMalloc(&memory, 4) == cudaErrorDevicesUnavailable);
}

int main(int argc, char**) {
  if (argc > 1) {
    after_fault();
  } else {
    symbols_and_kinds_of_memory();
    pitched_memory();
    host_threads();
    queries();
    refusals();
    pools_and_hints();
    after_reset();
  }
  printf("done\n");
}
