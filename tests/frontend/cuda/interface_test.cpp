
#include "frontend/cli/workspace.h"
#include "frontend/support/process.h"

namespace warpsim::cuda {
namespace {

constexpr const char* layout_printer = R"(
#include <cuda_runtime_api.h>
#include <cstdio>
#define SHOW(value) std::printf(#value " %ld\n", long(value));
#define FIELD(field) SHOW(offsetof(cudaDeviceProp, field))
int main() {
  SHOW(sizeof(cudaDeviceProp)) FIELD(totalGlobalMem) FIELD(warpSize) FIELD(maxGridSize) FIELD(totalConstMem) FIELD(major)
  FIELD(multiProcessorCount) FIELD(canMapHostMemory) FIELD(maxTexture2D) FIELD(surfaceAlignment) FIELD(unifiedAddressing)
  FIELD(l2CacheSize) FIELD(sharedMemPerMultiprocessor) FIELD(managedMemory) FIELD(concurrentManagedAccess)
  FIELD(cooperativeLaunch) FIELD(sharedMemPerBlockOptin) FIELD(reservedSharedMemPerBlock) FIELD(unifiedFunctionPointers)
  SHOW(offsetof(cudaFuncAttributes, preferredShmemCarveout)) SHOW(offsetof(cudaPointerAttributes, hostPointer))
  SHOW(sizeof(cudaMemcpy3DParms)) SHOW(sizeof(cudaLaunchAttribute)) SHOW(offsetof(cudaLaunchConfig_t, numAttrs))
#define WARPSIM_ERROR(name, value, text) SHOW(name)
#define WARPSIM_ATTRIBUTE(name, value, field) SHOW(cudaDevAttr##name)
#include "ours/warpsim/errors.def"
#include "ours/warpsim/device_attributes.def"
})";

TEST_CASE("our types have the toolkit's layouts" * doctest::skip(!support::find_on_path("nvcc"))) {
  const cli::Workspace folder;
  std::filesystem::create_directory_symlink(PROJECT_FOLDER "/frontend/lang/cuda/include", folder.path("ours"));
  folder.write("layout.cpp", layout_printer);
  const cli::Outcome theirs = folder.shell("nvcc -cudart none --no-device-link layout.cpp -o theirs && ./theirs");
  const cli::Outcome ours = folder.shell(
      "version=$(nvcc --version | sed -n 's/.*release \\([0-9]*\\).*/\\1/p') && "
      "c++ -Iours -DCUDART_VERSION=${version}000 layout.cpp && ./a.out");
  INFO(theirs.err, ours.err);
  CHECK(ours.out.starts_with("sizeof(cudaDeviceProp)"));
  CHECK(ours.out == theirs.out);
}

}  // namespace
}  // namespace warpsim::cuda
