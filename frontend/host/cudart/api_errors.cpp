// The names of errors, and the refusals that the stub libraries ask for.
#include <fmt/core.h>

#include <algorithm>
#include <cerrno>

#include "frontend/host/cudart/call.h"
#include "frontend/host/cudart/stubs/refusals.h"

using namespace warpsim;
using namespace warpsim::cudart;
using namespace warpsim::host;

namespace {

struct ErrorText {
  cudaError_t error;
  const char *name, *text;
};

constexpr std::array error_texts{
#define WARPSIM_ERROR(name, value, text) ErrorText{name, #name, text},
#include <warpsim/errors.def>
#undef WARPSIM_ERROR
};

ErrorText text_of(cudaError_t error) {
  const auto* const at = std::ranges::find(error_texts, error, &ErrorText::error);
  return at != error_texts.end() ? *at : ErrorText{error, "unrecognized error code", "unrecognized error code"};
}

}  // namespace

const char* cudaGetErrorName(cudaError_t error) { return text_of(error).name; }
const char* cudaGetErrorString(cudaError_t error) { return text_of(error).text; }

int __warpsimRefuseFunction(const char* name) {
  return api_query([&](Context&) {
    throw isa::InputError(fmt::format("`{}` calls `{}`, which is not supported", program_invocation_short_name, name),
                          "docs/cuda.md lists the runtime functions that are");
  });
}

int __warpsimRefuseDriver() {
  return api_query([](Context& context) {
    if (context.registry.is_empty()) {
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
