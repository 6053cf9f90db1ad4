#pragma once

#include <driver_types.h>

#include <string>

#include "frontend/host/call_sites.h"

namespace warpsim::host {

/// Thrown where CUDA would refuse a call. It becomes the call's result, and a note for the user.
struct CallFailure {
  cudaError_t code;
  std::string cause;
  std::optional<CallStack> stack{};  ///< If the current one would name the wrong line.
};

inline void require(bool condition, const char* cause, cudaError_t code = cudaErrorInvalidValue) {
  if (!condition) throw CallFailure{code, cause};
}

/// What a pointer parameter points to.
template <class T>
T& pointee(T* pointer) {
  require(pointer != nullptr, "a pointer argument is null");
  return *pointer;
}

}  // namespace warpsim::host
