#include "frontend/host/cudart/call.h"

#include <utility>

namespace warpsim::cudart {
namespace {

thread_local cudaError_t last_error = cudaSuccess;

const char* name_of(host::Error error) { return cudaGetErrorName(code_of(error)); }

cudaError_t remember(host::Error error) {
  return error == host::Error::none ? cudaSuccess : last_error = code_of(error);
}

}  // namespace

cudaError_t code_of(host::Error error) {
  using enum host::Error;
  // clang-format off
  switch (error) {
    case none: break;
    case invalid_value: return cudaErrorInvalidValue;
    case out_of_memory: return cudaErrorMemoryAllocation;
    case invalid_device: return cudaErrorInvalidDevice;
    case invalid_handle: return cudaErrorInvalidResourceHandle;
    case invalid_symbol: return cudaErrorInvalidSymbol;
    case invalid_direction: return cudaErrorInvalidMemcpyDirection;
    case already_registered: return cudaErrorHostMemoryAlreadyRegistered;
    case not_registered: return cudaErrorHostMemoryNotRegistered;
    case unsupported_limit: return cudaErrorUnsupportedLimit;
    case too_large_to_cooperate: return cudaErrorCooperativeLaunchTooLarge;
    case illegal_address: return cudaErrorIllegalAddress;
    case misaligned_address: return cudaErrorMisalignedAddress;
    case failed_assert: return cudaErrorAssert;
    case launch_failure: return cudaErrorLaunchFailure;
    case launch_timeout: return cudaErrorLaunchTimeout;
    case device_unavailable: return cudaErrorDevicesUnavailable;
    case not_permitted: return cudaErrorNotPermitted;
  }
  // clang-format on
  return cudaSuccess;
}

cudaError_t api_call(const host::Work& work, const char* name) { return remember(host::enter({name, name_of}, work)); }

cudaError_t api_query(const host::Work& work, const char* name) {
  return remember(host::enter({name, name_of, /*needs_device=*/false}, work));
}

}  // namespace warpsim::cudart

cudaError_t cudaGetLastError() { return std::exchange(warpsim::cudart::last_error, cudaSuccess); }
cudaError_t cudaPeekAtLastError() { return warpsim::cudart::last_error; }
