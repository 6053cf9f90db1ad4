// What `warpsim run` builds a program for, and links it with.
#include <fmt/core.h>

#include "frontend/cli/workspace.h"
#include "frontend/support/process.h"

namespace warpsim::loader {
namespace {

constexpr const char* program = R"(#include <cstdio>
extern "C" { int cuGLInit(); int cublasXtCreate(); int cublasLtCtxInit(); int curandGeneratePoissonMethod(); }
__global__ void show() {
#ifdef __CUDA_ARCH__
  printf("%d\n", __CUDA_ARCH__);
#endif
}
int main(int count, char**) {
  show<<<1, 1>>>();
  return count > 1 ? cuGLInit() + cublasXtCreate() + cublasLtCtxInit() + curandGeneratePoissonMethod() : 0;
})";

TEST_CASE_FIXTURE(cli::Workspace, "both compilers take --arch, -rdc and NVIDIA's libraries") {
  write("main.cu", program);
  std::string options = "--arch sm_86";
  for (const char* word : {"-rdc=true", "-lcudadevrt", "-lcuda", "-lcublas", "-lcublasLt", "-lcurand"})
    options.append(" --compiler-option=").append(word);
  for (const std::string compiler : {"clang", "nvcc"}) {
    if (compiler == "nvcc" && !support::find_on_path(compiler)) continue;
    const cli::Outcome outcome = shell(fmt::format("warpsim run main.cu {} --compiler {}", options, compiler));
    INFO(outcome.err);
    CHECK(outcome.out == "860\n");
    CHECK(outcome.status == 0);
  }
}

}  // namespace
}  // namespace warpsim::loader
