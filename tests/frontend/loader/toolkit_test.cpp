// With NVIDIA's own compilers and libraries.
#include "frontend/cli/workspace.h"
#include "frontend/support/process.h"

namespace warpsim::loader {
namespace {

using cli::contains;
using cli::Outcome;

const bool lacks_nvcc = !support::find_on_path("nvcc");

constexpr const char* overrun = R"(__global__ void overrun(int* data) {
  data[1] = 0;
}
int main() {
  int* buffer;
  cudaMalloc(&buffer, sizeof(int));
  overrun<<<1, 1>>>(buffer);
})";

TEST_CASE_FIXTURE(cli::Workspace, "a build under exec gets PTX and lines, and its static runtime needs symbols" *
                                      doctest::skip(lacks_nvcc)) {
  write("main.cu", overrun);
  const Outcome built = shell("warpsim exec -- nvcc -rdc=true -gencode arch=compute_80,code=sm_80 main.cu");
  REQUIRE_MESSAGE(built.status == 0, built.err);
  CHECK(!contains(built.err, "nvcc"));
  CHECK(contains(shell("NVCC_PREPEND_FLAGS=-DMINE warpsim exec -- nvcc --dryrun main.cu").err, "-D \"MINE\""));

  const Outcome checked = shell("warpsim exec -- ./a.out");
  CHECK(checked.status == 1);
  CHECK(contains(checked.err, "main.cu:2"));
  CHECK(contains(checked.err, "allocated at main.cu:6"));

  const Outcome stripped = shell("strip a.out && warpsim exec -- ./a.out");
  CHECK(stripped.status == 2);
  CHECK(contains(stripped.err, "-cudart shared"));
}

TEST_CASE_FIXTURE(cli::Workspace,
                  "with no lines, a launch is named by its function, briefly" * doctest::skip(lacks_nvcc)) {
  write("main.cu", R"(#include <map>
    __global__ void overrun(int* data) { *data = 0; }
    template <class T> void start() { overrun<<<1, 1>>>(nullptr); }
    int main() { start<std::map<int, std::map<int, int>>>(); })");
  CHECK(contains(shell("nvcc main.cu && warpsim exec -- ./a.out").err, "launched in `start<std::map<...> >`"));
}

constexpr const char* compiled_at_run_time = R"(#include <cuda.h>
#include <nvJitLink.h>
#include <nvrtc.h>
#include <cstdio>
#include <string>
std::string compile(const char* name, const char* source) {
  nvrtcProgram program;
  const char* options[] = {"-arch=sm_80", "-rdc=true"};
  size_t size = 0;
  nvrtcCreateProgram(&program, source, name, 0, nullptr, nullptr);
  nvrtcCompileProgram(program, 2, options);
  nvrtcGetCUBINSize(program, &size);
  std::string cubin(size, ' ');
  nvrtcGetCUBIN(program, cubin.data());
  return cubin;
}
int main() {
  nvJitLinkHandle link;
  const char* options[] = {"-arch=sm_80"};
  nvJitLinkCreate(&link, 1, options);
  for (const std::string& cubin : {compile("callee.cu", "\n__device__ void set(int* data) { data[1] = 0; }"),
                                   compile("caller.cu", "__device__ void set(int*);"
                                                        "extern \"C\" __global__ void k(int* data) { set(data); }")})
    nvJitLinkAddData(link, NVJITLINK_INPUT_CUBIN, cubin.data(), cubin.size(), nullptr);
  size_t size = 0;
  std::printf("%d\n", nvJitLinkGetLinkedCubinSize(link, &size));
  nvJitLinkComplete(link);
  nvJitLinkGetLinkedCubinSize(link, &size);
  std::string linked(size, ' ');
  nvJitLinkGetLinkedCubin(link, linked.data());
  nvJitLinkDestroy(&link);

  CUcontext context;
  CUmodule module;
  CUfunction kernel;
  CUdeviceptr data;
  void* arguments[] = {&data};
  cuInit(0);
  cuDevicePrimaryCtxRetain(&context, 0);
  cuCtxSetCurrent(context);
  cuModuleLoadData(&module, linked.data());
  cuModuleGetFunction(&kernel, module, "k");
  cuMemAlloc(&data, sizeof(int));
  cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr);
})";

TEST_CASE_FIXTURE(cli::Workspace,
                  "NVRTC's cubins are PTX with lines, and nvJitLink links them" * doctest::skip(lacks_nvcc)) {
  write("main.cpp", compiled_at_run_time);
  const Outcome outcome =
      shell("warpsim run main.cpp --compiler-option=-lnvrtc --compiler-option=-lnvJitLink --compiler-option=-lcuda");
  INFO(outcome.err);
  CHECK(outcome.status == 1);
  CHECK(outcome.out == "3\n");
  CHECK(contains(outcome.err, "callee.cu:2"));
}

}  // namespace
}  // namespace warpsim::loader
