#include "frontend/host/loader/refusals.h"

#include <fmt/core.h>

#include <cerrno>

#include "frontend/host/cudart/call.h"

using namespace warpsim;
using namespace warpsim::cudart;
using namespace warpsim::host;

int __warpsimRefuseFunction(const char* name) {
  return api_query([&](Process&) {
    throw isa::InputError(fmt::format("`{}` calls `{}`, which is not supported", program_invocation_short_name, name),
                          "docs/cuda.md lists the runtime functions that are");
  });
}

int __warpsimRefuseDriver() {
  return api_query([](Process& process) {
    if (process.registry.is_empty()) {
      throw isa::InputError(
          fmt::format("`{}` has NVIDIA's CUDA runtime linked statically, or uses the driver API",
                      program_invocation_short_name),
          "link it with `nvcc -cudart shared`; with CMake, set CMAKE_CUDA_RUNTIME_LIBRARY to Shared;\n"
          "it must be CUDA 12 or 13, and an RPATH must not name NVIDIA's libcudart (`-Xlinker --enable-new-dtags`)");
    }
    throw isa::InputError(
        fmt::format("`{}` uses the CUDA driver API, which is not supported", program_invocation_short_name),
        "libraries such as cuBLAS use it too; only kernels launched through the runtime API can be simulated");
  });
}
