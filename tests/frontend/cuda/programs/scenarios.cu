// Does what each of its arguments names, in order. The tests cite its lines.
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

extern "C" int cudaGLGetDevices(unsigned*, int*, unsigned, int);

__global__ void fill(int* out) { out[threadIdx.x] = threadIdx.x; }

__global__ void racy(int* out) {
  __shared__ int tile[64];
  tile[threadIdx.x] = threadIdx.x;
  out[threadIdx.x] = tile[63 - threadIdx.x];
}

__global__ void show(const int* in) { printf("device %d\n", *in); }

__global__ void count_for_ever(unsigned long long* count) {
  while (atomicAdd(count, 1) != ~0ull) continue;
}

void stop_once_counting(unsigned long long* count) {
  static volatile unsigned long long* watched = count;
  signal(SIGALRM, [](int) { *watched == 0 ? alarm(1) : kill(getppid(), SIGINT); });
  signal(SIGINT, SIG_DFL), ualarm(50000, 0);  // A test that runs in the background has SIGINT ignored.
}

int main(int argc, char** argv) {
  int *first, *second;
  cudaMalloc(&first, 64 * sizeof(int));
  cudaMalloc((void**)&second, 64 * sizeof(int));
  for (char** step = argv + 1; *step != nullptr; ++step) {
    const auto is = [&](const char* name) { return strcmp(*step, name) == 0; };
    if (is("fill")) fill<<<1, 64>>>(first);
    if (is("race")) racy<<<1, 64>>>(first);
    if (is("overrun")) fill<<<1, 65>>>(second);
    if (is("copy")) cudaMemcpy(second, first, 64 * sizeof(int), cudaMemcpyDeviceToDevice);
    if (is("show")) show<<<1, 1>>>(second + 5);
    if (is("print")) printf("host\n");
    if (is("sync")) cudaDeviceSynchronize();
    if (is("opengl")) cudaGLGetDevices(nullptr, nullptr, 0, 0);
    if (is("crash")) *(volatile int*)first = 1;
    if (is("exit")) _exit(7);
    if (is("fork") && fork() != 0) return wait(nullptr) < 0;
    if (is("endless")) {
      unsigned long long* count;
      cudaMallocManaged(&count, sizeof *count);
      *count = 0;
      stop_once_counting(count);
      count_for_ever<<<1, 1>>>(count);
    }
  }
}
