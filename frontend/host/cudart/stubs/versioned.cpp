// libcudart.so.12 and libcudart.so.13: the few functions that depend on CUDART_VERSION, and those that are refused.
// The loader finds the rest in libwarpsim_runtime.so.
#include <cuda_runtime_api.h>

#include "frontend/host/cudart/properties.h"
#include "frontend/host/cudart/stubs/refusals.h"

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  int warp_size = 0;
  const cudaError_t error =
      cudaDeviceGetAttribute(properties == nullptr ? nullptr : &warp_size, cudaDevAttrWarpSize, device);
  if (error == cudaSuccess) *properties = warpsim::cudart::device_properties(warp_size);
  return error;
}

cudaError_t cudaRuntimeGetVersion(int* version) {
  if (version == nullptr) return cudaErrorInvalidValue;
  *version = CUDART_VERSION;
  return cudaSuccess;
}

cudaError_t cudaDriverGetVersion(int* version) { return cudaRuntimeGetVersion(version); }

// Defining them lets a program start that has such calls but does not make them.
#define WARPSIM_MISSING(name) \
  extern "C" [[gnu::visibility("default")]] int name() { return __warpsimRefuseFunction(#name); }
#include "missing_functions.inc"
