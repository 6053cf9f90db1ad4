#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "frontend/host/call_sites.h"

namespace warpsim::host {

/// Why a call or a launch has failed. Each API has its own number and name for it.
enum class Error : std::uint8_t {
  none,
  invalid_value,
  out_of_memory,
  invalid_device,
  invalid_handle,
  invalid_symbol,
  invalid_direction,
  already_registered,
  not_registered,
  unsupported_limit,
  too_large_to_cooperate,
  illegal_address,
  misaligned_address,
  failed_assert,
  launch_failure,
  launch_timeout,
  device_unavailable,
  not_permitted,
};

/// Thrown where CUDA would refuse a call. It becomes the call's result, and a note for the user.
struct CallFailure {
  Error code;
  std::string cause;
  std::optional<CallStack> stack{};  ///< If the current one would name the wrong line.
};

inline void require(bool condition, const char* cause, Error code = Error::invalid_value) {
  if (!condition) throw CallFailure{code, cause};
}

inline void require_device(int device) { require(device == 0, "the only device is number 0", Error::invalid_device); }

/// What a pointer parameter points to.
template <class T>
T& pointee(T* pointer) {
  require(pointer != nullptr, "a pointer argument is null");
  return *pointer;
}

}  // namespace warpsim::host
