// Meets signals and exits in the way that its argument names. The tests cite its lines.
#include <cooperative_groups.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <unistd.h>

#include <thread>

__global__ void set(int* out, int value) { *out = value; }

__global__ void spread(int* out, int stride) { out[threadIdx.x * stride] = out[blockIdx.x] + 1; }

__global__ void await_host(volatile int* flags) {
  flags[0] = 1;
  while (flags[1] == 0) continue;
}

__global__ void take_turns(int* lock) {
  while (atomicCAS(lock, 0, 1) != 0) continue;
  asm volatile("nanosleep.u32 1;" ::: "memory");
  atomicExch(lock, 0);
}

__global__ void in_lockstep(int* out) {
  out[threadIdx.x] = 1;
  out[32 + threadIdx.x] = out[31 - threadIdx.x];
}

__global__ void whole_grid(int* out) {
  out[blockIdx.x] = blockIdx.x + 5;
  cooperative_groups::this_grid().sync();
  out[2 + blockIdx.x] = out[1 - blockIdx.x];
}

int* data;
volatile int* flags;

void launch_late() {
  int value = 0;
  set<<<1, 1>>>(data, 7);
  cudaMemcpy(&value, data, sizeof value, cudaMemcpyDeviceToHost);
  printf("%d\n", value);
  spread<<<1, 2>>>(data, 1000);
}

/// Launches a kernel that ends when flags[1] is set. Another thread acts once it runs.
void while_kernel_runs(void (*act)()) {
  std::thread other([act] {
    while (flags[0] == 0) usleep(1000);
    act();
  });
  await_host<<<1, 1>>>(flags);
  other.join();
  puts(cudaGetErrorName(cudaDeviceSynchronize()));
}

int main(int, char** argv) {
  const auto is = [&](const char* name) { return argv[1] != nullptr && strcmp(argv[1], name) == 0; };
  if (is("late")) atexit(launch_late);
  cudaMalloc(&data, 256);
  cudaMemset(data, 0, 256);
  cudaMallocHost((void**)&flags, 8);
  if (is("late")) set<<<1, 1>>>(data, 1);
  if (is("turns")) take_turns<<<1, 32>>>(data);
  if (is("lockstep")) in_lockstep<<<1, 32>>>(data);
  if (is("grid")) whole_grid<<<2, 1>>>(data);
  if (is("ignore")) {
    signal(SIGINT, SIG_IGN);
    while_kernel_runs([] { kill(getpid(), SIGINT), usleep(50000), flags[1] = 1; });
  }
  if (is("handle")) {
    signal(SIGINT, [](int) { flags[1] = 1; });
    while_kernel_runs([] { kill(getpid(), SIGINT); });
  }
  if (is("leave")) {
    signal(SIGTERM, [](int) { cudaDeviceReset(), exit(0); });
    while_kernel_runs([] { kill(getpid(), SIGTERM); });
  }
  // The file `running` appears, and stays locked for as long as this process lives. That is a minute at most.
  if (is("linger")) alarm(60);
  if (is("linger")) while_kernel_runs([] { flock(creat("locked", 0600), LOCK_EX), rename("locked", "running"); });
  if (is("starve")) {
    cudaMalloc(&data, 1 << 30);
    set<<<1, 1>>>(data, 1);
    const rlimit no_more{0, 0};
    setrlimit(RLIMIT_AS, &no_more);
    spread<<<2, 32>>>(data, 1 << 20);
  }
}
