#include "frontend/session/program/environment.h"

#include <fmt/core.h>

#include "frontend/lang/cuda/build_cache.h"
#include "frontend/lang/cuda/installation.h"
#include "frontend/session/channel/channel.h"
#include "frontend/support/text.h"
#include "isa/error.h"

namespace warpsim::session {
namespace {

std::string inherited(const char* variable) {
  const char* const value = std::getenv(variable);
  return value == nullptr ? "" : value;
}

/// The list in a variable, with `path` first and only there.
std::string with_first(const std::string& path, const char* variable) {
  const std::string earlier = inherited(variable);
  if (earlier.empty()) return path;
  std::string list = path;
  for (const std::string_view other : support::split(earlier, ':')) {
    if (other != path) list.append(":").append(other);
  }
  return list;
}

/// Python's frameworks keep what they compile. Here that is PTX, which a later run on a GPU must not find.
void add_python(support::Environment& environment, const std::string& runtime) {
  const std::string cache = cuda::default_cache_folder() / "python";
  environment.insert({{"PYTHONPATH", with_first(runtime + "/python", "PYTHONPATH")}, {"WARPSIM_PYTHON_CACHE", cache}});
  for (const char* const variable : {"CUPY_CACHE_DIR", "NUMBA_CACHE_DIR", "PYTORCH_KERNEL_CACHE_PATH",
                                     "TORCH_EXTENSIONS_DIR", "TORCHINDUCTOR_CACHE_DIR", "TRITON_CACHE_DIR"})
    environment[variable] = fmt::format("{}/" WARPSIM_VERSION "/{}", cache, support::lower_case(variable));
}

}  // namespace

support::Environment environment_of_program(const std::string& channel_address, const std::string& architecture) {
  const std::string runtime = cuda::runtime_folder();
  // The loader would split the path there, and might find NVIDIA's runtime instead.
  if (runtime.find_first_of(":;") != std::string::npos) {
    throw isa::InputError(fmt::format("programs cannot load libraries from {}", runtime),
                          "move warpsim to a folder with no colon or semicolon in its path");
  }
  const std::string auditor = runtime + "/libwarpsim_audit.so";
  // glibc passes over an auditor with a longer path, and says nothing.
  if (auditor.size() >= 255) {
    throw isa::InputError(fmt::format("programs cannot load libraries from {}", runtime),
                          "move warpsim to a folder with a shorter path");
  }
  support::Environment environment{
      {channel_variable, channel_address},
      {"LD_AUDIT", with_first(auditor, "LD_AUDIT")},
      {"LD_LIBRARY_PATH", with_first(runtime, "LD_LIBRARY_PATH")},
      // The auditor adds to these flags in each process that is nvcc; see host/loader/audit/nvcc.h.
      {"NVCC_PREPEND_FLAGS", inherited("NVCC_PREPEND_FLAGS")},
      {"WARPSIM_NATIVE_ARCH", architecture.empty() ? "80" : architecture.substr(architecture.find('_') + 1)}};
  add_python(environment, runtime);
  return environment;
}

}  // namespace warpsim::session
