// Starting the driver, finding its functions, and the names of its errors.
#include <dlfcn.h>
#include <algorithm>
#include <array>

#include "frontend/host/driver/call.h"

using namespace warpsim;
using namespace warpsim::driver;
using namespace warpsim::host;

namespace {

constexpr int driver_version = 13000;

struct Revision {
  std::string_view function;
  int since;
  const char* suffix;
};

/// The functions whose parameters have changed since CUDA 11, oldest first. Any other has one form that matters.
constexpr std::array<Revision, 18> revisions{{{"cuCtxCreate", 0, "_v2"},
                                              {"cuCtxCreate", 11040, "_v3"},
                                              {"cuCtxCreate", 12050, "_v4"},
                                              {"cuCtxGetDevice", 13000, "_v2"},
                                              {"cuCtxSynchronize", 13000, "_v2"},
                                              {"cuGetProcAddress", 12000, "_v2"},
                                              {"cuGraphAddDependencies", 12030, "_v2"},
                                              {"cuGraphAddNode", 12030, "_v2"},
                                              {"cuGraphGetEdges", 12030, "_v2"},
                                              {"cuGraphNodeGetDependencies", 12030, "_v2"},
                                              {"cuGraphNodeGetDependentNodes", 12030, "_v2"},
                                              {"cuGraphRemoveDependencies", 12030, "_v2"},
                                              {"cuMemAdvise", 12020, "_v2"},
                                              {"cuMemPrefetchAsync", 12020, "_v2"},
                                              {"cuStreamGetCaptureInfo", 11030, "_v2"},
                                              {"cuStreamGetCaptureInfo", 12030, "_v3"},
                                              {"cuStreamGetCtx", 12050, "_v2"},
                                              {"cuStreamUpdateCaptureDependencies", 12030, "_v2"}}};

void* find_function(const std::string& name, int version, bool has_own_default_stream) {
  static void* const library = dlopen("libcuda.so.1", RTLD_LAZY);
  std::vector<std::string> candidates{name + "_v2", name};
  if (std::ranges::count(revisions, name, &Revision::function) != 0) candidates = {name};
  for (const auto& [function, since, suffix] : revisions) {
    if (function == name && since <= version) candidates = {name + suffix};
  }
  for (const std::string& candidate : candidates) {
    for (const std::string_view suffix : {"_ptsz", "_ptds", ""}) {
      if (!name.starts_with("cu") || (!suffix.empty() && !has_own_default_stream)) continue;
      if (void* const function = dlsym(library, (candidate + suffix.data()).c_str())) return function;
    }
  }
  return nullptr;
}

}  // namespace

const char* warpsim::driver::error_name(CUresult result) {
  switch (result) {
#define WARPSIM_DRIVER_ERROR(name, value) \
  case value:                             \
    return #name;
#include "frontend/host/driver/errors.def"
#undef WARPSIM_DRIVER_ERROR
    default:
      return nullptr;
  }
}

WARPSIM_EXPORT CUresult cuInit(unsigned flags) {
  const auto work = [&](Process& process) {
    require_flags(flags, 0);
    process.settings();
    process.is_initialised = true;
  };
  return static_cast<CUresult>(
      enter({"cuInit", [](Error error) { return error_name(static_cast<CUresult>(error)); }}, work));
}

WARPSIM_EXPORT CUresult cuDriverGetVersion(int* version) {
  give_if_wanted(version, driver_version);
  return version == nullptr ? cudaErrorInvalidValue : cudaSuccess;
}

WARPSIM_EXPORT CUresult cuGetErrorName(CUresult result, const char** name) {
  if (result != cudaSuccess) note_error_read();
  give_if_wanted(name, error_name(result));
  return name == nullptr || *name == nullptr ? cudaErrorInvalidValue : cudaSuccess;
}

WARPSIM_EXPORT CUresult cuGetErrorString(CUresult result, const char** text) {
  const CUresult outcome = cuGetErrorName(result, text);
  if (outcome == cudaSuccess) *text = cudaGetErrorString(static_cast<cudaError_t>(result));
  return outcome;
}

WARPSIM_EXPORT CUresult cuGetProcAddress_v2(const char* name, void** function, int version, std::uint64_t flags,
                                            int* status) {
  constexpr std::uint64_t per_thread_flag = 2;
  if (name == nullptr || function == nullptr || flags > per_thread_flag) return cudaErrorInvalidValue;
  *function = find_function(name, version, flags == per_thread_flag);
  give_if_wanted(status, *function == nullptr ? 1 : 0);
  return cudaSuccess;
}

WARPSIM_EXPORT CUresult cuGetProcAddress(const char* name, void** function, int version, std::uint64_t flags) {
  const CUresult result = cuGetProcAddress_v2(name, function, version, flags, nullptr);
  return result == cudaSuccess && *function == nullptr ? cudaErrorSymbolNotFound : result;
}

// The runtime's ways to the same. What they find may be called with no cuInit.
WARPSIM_EXPORT cudaError_t cudaGetDriverEntryPointByVersion(const char* name, void** function, unsigned version,
                                                            std::uint64_t flags, int* status) {
  cuInit(0);
  return static_cast<cudaError_t>(cuGetProcAddress_v2(name, function, static_cast<int>(version), flags, status));
}

WARPSIM_EXPORT cudaError_t cudaGetDriverEntryPoint(const char* name, void** function, std::uint64_t flags,
                                                   int* status) {
  constexpr unsigned last_version_with_it = 12000;
  return cudaGetDriverEntryPointByVersion(name, function, last_version_with_it, flags, status);
}

WARPSIM_FORWARD(cudaGetDriverEntryPointByVersion_ptsz, cudaGetDriverEntryPointByVersion, 5,
                argument3 = argument3 == 0 ? 2 : argument3)
WARPSIM_FORWARD(cudaGetDriverEntryPoint_ptsz, cudaGetDriverEntryPoint, 4, argument2 = argument2 == 0 ? 2 : argument2)

namespace {

struct LogListener {
  static constexpr const char* noun = "log callback";
};

}  // namespace

// warpsim itself tells the user why a call fails, so the driver's log stays empty.
WARPSIM_EXPORT CUresult cuLogsRegisterCallback(void* callback, void* /*data*/, Handle* listener) {
  return driver_query([&](Process& process) {
    require(callback != nullptr, "the callback is null");
    give_if_wanted(listener, process.objects.add(LogListener{}));
  });
}

WARPSIM_EXPORT CUresult cuLogsUnregisterCallback(Handle listener) {
  return driver_query([&](Process& process) { process.objects.remove<LogListener>(listener); });
}
