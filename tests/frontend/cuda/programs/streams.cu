// Each argument is one call: a letter, a stream, and for some an event or a range of elements, as in `w1:4:8`.
// Stream 0 is the legacy one, 1 and 2 are blocking, and 3 is not.
#include <fcntl.h>
#include <unistd.h>

#include "expect.h"

__global__ void write_to(int* data) { data[threadIdx.x] = 1; }
__global__ void read_from(const int* data) {
  if (data[threadIdx.x] == -1) __trap();
}
__global__ void poll(volatile int* flag) {
  while (*flag == 0) continue;
}

int main(int, char** argv) {
  constexpr int count = 64;
  int *device, *pinned, *flag;
  cudaStream_t streams[4] = {};
  cudaEvent_t events[2];
  for (int i = 1; i < 4; ++i) OK(cudaStreamCreateWithFlags(&streams[i], i == 3 ? cudaStreamNonBlocking : 0));
  for (cudaEvent_t& event : events) OK(cudaEventCreate(&event));
  OK(cudaMalloc(&device, count * sizeof(int)));
  OK(cudaMallocHost(&pinned, count * sizeof(int)));
  OK(cudaMallocHost(&flag, sizeof(int)));
  OK(cudaMemset(device, 0, count * sizeof(int)));
  OK(cudaDeviceSynchronize());

  for (char** word = argv + 1; *word != nullptr; ++word) {
    int number = 0, first = 0, length = 0;
    sscanf(*word + 1, "%d:%d:%d", &number, &first, &length);
    const cudaStream_t stream = streams[number];
    const size_t bytes = length * sizeof(int);
    volatile int* const element = pinned + first;
    switch (**word) {
      case 'w': write_to<<<1, length, 0, stream>>>(device + first); break;
      case 'r': read_from<<<1, length, 0, stream>>>(device + first); break;
      case 'f': OK(cudaMemsetAsync(device + first, 0, bytes, stream)); break;
      case 'u': OK(cudaMemcpyAsync(device + first, pinned + first, bytes, cudaMemcpyDefault, stream)); break;
      case 'd': OK(cudaMemcpyAsync(pinned + first, device + first, bytes, cudaMemcpyDefault, stream)); break;
      case 'W': *element = 2; break;
      case 'R': EXPECT(*element != -1); break;
      case 'e': OK(cudaEventRecord(events[first], stream)); break;
      case 'a': OK(cudaStreamWaitEvent(stream, events[first])); break;
      case 'E': OK(cudaEventSynchronize(events[first])); break;
      case 'T': { float milliseconds; OK(cudaEventElapsedTime(&milliseconds, events[first], events[first])); break; }
      case 'S': OK(cudaStreamSynchronize(stream)); break;
      case 'D': OK(cudaDeviceSynchronize()); break;
      case 'I': EXPECT(read(open("/dev/zero", O_RDONLY), pinned + first, bytes) == bytes); break;
      case 'p': *flag = 0, poll<<<1, 1, 0, stream>>>(flag); break;
      case 'P':
        EXPECT(cudaStreamQuery(stream) == cudaErrorNotReady);
        *(volatile int*)flag = 1;
        break;
      case 'G': cudaGetLastError(); break;
      case 'F': OK(cudaFree(device)); break;
    }
  }
  OK(cudaDeviceSynchronize());
}
