// Handles and their settings, versions, and the names of statuses.
#include "frontend/host/libraries/blas/routine.h"

using namespace warpsim;
using namespace warpsim::libraries;
using namespace warpsim::libraries::blas;

namespace {

Status with_settings(cublasHandle_t handle, const std::function<void(Settings&)>& work,
                     const char* name = __builtin_FUNCTION()) {
  return blas_call([&](host::Context& context) { work(context.objects().get<Settings>(handle)); }, name);
}

struct StatusText {
  Status status;
  const char *name, *meaning;
};

StatusText text_of(Status status) {
#define WARPSIM_STATUS(name, meaning) \
  { CUBLAS_STATUS_##name, "CUBLAS_STATUS_" #name, meaning }
  static constexpr StatusText texts[] = {
      WARPSIM_STATUS(SUCCESS, "success"),
      WARPSIM_STATUS(NOT_INITIALIZED, "the handle was not initialised"),
      WARPSIM_STATUS(ALLOC_FAILED, "memory could not be allocated"),
      WARPSIM_STATUS(INVALID_VALUE, "an argument is invalid"),
      WARPSIM_STATUS(ARCH_MISMATCH, "the device lacks a feature"),
      WARPSIM_STATUS(MAPPING_ERROR, "device memory could not be reached"),
      WARPSIM_STATUS(EXECUTION_FAILED, "the work failed on the device"),
      WARPSIM_STATUS(INTERNAL_ERROR, "the library has failed"),
      WARPSIM_STATUS(NOT_SUPPORTED, "that is not supported"),
      WARPSIM_STATUS(LICENSE_ERROR, "a licence is missing"),
  };
#undef WARPSIM_STATUS
  const auto found = std::ranges::find(texts, status, &StatusText::status);
  return found == std::end(texts) ? StatusText{status, "<unknown>", "<unknown>"} : *found;
}

}  // namespace

const char* cublasGetStatusName(cublasStatus_t status) { return text_of(status).name; }
const char* cublasGetStatusString(cublasStatus_t status) { return text_of(status).meaning; }

cublasStatus_t cublasGetVersion_v2(cublasHandle_t, int* version) {
  return blas_call([&](host::Context&) { pointee(version) = blas::version.number(10000); });
}

cublasStatus_t cublasGetProperty(libraryPropertyType property, int* value) {
  return blas_call([&](host::Context&) { pointee(value) = blas::version.part(property); });
}

cublasStatus_t cublasCreate_v2(cublasHandle_t* handle) {
  return blas_call([&](host::Context& context) {
    pointee(handle) = static_cast<cublasHandle_t>(context.objects().add(Settings{}));
  });
}

cublasStatus_t cublasDestroy_v2(cublasHandle_t handle) {
  return blas_call([&](host::Context& context) { context.objects().remove<Settings>(handle); });
}

cublasStatus_t cublasSetWorkspace_v2(cublasHandle_t handle, void* workspace, size_t bytes) {
  return blas_call([&](host::Context& context) {
    context.objects().get<Settings>(handle);
    require(host::address_of(workspace) % 256 == 0, "the workspace is not aligned to 256 bytes");
    check_workspace(context, workspace, bytes);
  });
}

cublasStatus_t cublasSetStream_v2(cublasHandle_t handle, cudaStream_t stream) {
  return with_settings(handle, [&](Settings& settings) { settings.stream = stream; });
}

cublasStatus_t cublasGetStream_v2(cublasHandle_t handle, cudaStream_t* stream) {
  return with_settings(handle, [&](Settings& settings) { pointee(stream) = settings.stream; });
}

cublasStatus_t cublasSetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t mode) {
  return with_settings(handle, [&](Settings& settings) {
    require(mode == CUBLAS_POINTER_MODE_HOST || mode == CUBLAS_POINTER_MODE_DEVICE, "there is no such pointer mode");
    settings.pointer_mode = mode;
  });
}

cublasStatus_t cublasGetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t* mode) {
  return with_settings(handle, [&](Settings& settings) { pointee(mode) = settings.pointer_mode; });
}

cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode) {
  return with_settings(handle, [&](Settings& settings) {
    require(mode >= 0 && mode < 2 * CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION, "there is no such math mode");
    settings.math_mode = mode;
  });
}

cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t* mode) {
  return with_settings(handle, [&](Settings& settings) { pointee(mode) = settings.math_mode; });
}

cublasStatus_t cublasSetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t mode) {
  return with_settings(handle, [&](Settings& settings) {
    require(mode == CUBLAS_ATOMICS_NOT_ALLOWED || mode == CUBLAS_ATOMICS_ALLOWED, "there is no such atomics mode");
    settings.atomics_mode = mode;
  });
}

cublasStatus_t cublasGetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t* mode) {
  return with_settings(handle, [&](Settings& settings) { pointee(mode) = settings.atomics_mode; });
}

cublasStatus_t cublasSetSmCountTarget(cublasHandle_t handle, int count) {
  return with_settings(handle, [&](Settings& settings) {
    require(count >= 0, "the count is negative");
    settings.multiprocessors = count;
  });
}

cublasStatus_t cublasGetSmCountTarget(cublasHandle_t handle, int* count) {
  return with_settings(handle, [&](Settings& settings) { pointee(count) = settings.multiprocessors; });
}
