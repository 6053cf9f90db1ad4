#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "frontend/host/base/call_sites.h"

namespace warpsim::host {

/// Why a call or a launch has failed. The runtime and the driver API share these numbers, and name them differently.
enum class Error : std::uint16_t {
  none = 0,
  invalid_value = 1,
  out_of_memory = 2,
  not_initialised = 3,
  invalid_pitch = 12,
  invalid_symbol = 13,
  invalid_texture = 18,
  invalid_channel_descriptor = 20,
  invalid_direction = 21,
  invalid_filter_setting = 26,
  invalid_norm_setting = 27,
  device_unavailable = 46,
  invalid_function = 98,
  invalid_device = 101,
  invalid_image = 200,
  invalid_context = 201,
  no_code_for_device = 209,
  unsupported_limit = 215,
  invalid_ptx = 218,
  file_not_found = 301,
  invalid_handle = 400,
  illegal_state = 401,
  not_found = 500,
  not_ready = 600,
  illegal_address = 700,
  out_of_resources = 701,
  launch_timeout = 702,
  peer_access_already_enabled = 704,
  peer_access_not_enabled = 705,
  context_is_destroyed = 709,
  failed_assert = 710,
  already_registered = 712,
  not_registered = 713,
  misaligned_address = 716,
  launch_failure = 719,
  too_large_to_cooperate = 720,
  not_permitted = 800,
  not_supported = 801,
  capture_unsupported = 900,
  capture_invalidated = 901,
  capture_merge = 902,
  capture_unmatched = 903,
  capture_unjoined = 904,
  capture_isolation = 905,
  capture_implicit = 906,
  captured_event = 907,
  capture_wrong_thread = 908,
  update_failure = 910,
  invalid_cluster_size = 912,
};

/// Thrown where CUDA would refuse a call. It becomes the call's result, and a note for the user.
struct CallFailure {
  Error code;
  std::string cause;                 ///< Empty if the user has been told already.
  std::optional<CallStack> stack{};  ///< If the current one would name the wrong line.
};

inline void require(bool condition, const char* cause, Error code = Error::invalid_value) {
  if (!condition) throw CallFailure{code, cause};
}

inline void require_flags(std::uint64_t flags, std::uint64_t known) {
  require((flags & ~known) == 0, "there is no such flag");
}

/// What a pointer parameter points to.
template <class T>
T& pointee(T* pointer) {
  require(pointer != nullptr, "a pointer argument is null");
  return *pointer;
}

/// What a pointer parameter and a count stand for.
template <class T>
std::span<T> elements(T* first, std::size_t count) {
  require(first != nullptr || count == 0, "a pointer argument is null");
  return {first, count};
}

/// For a result that the caller need not ask for.
template <class T, class Value>
void give_if_wanted(T* result, const Value& value) {
  if (result != nullptr) *result = value;
}

}  // namespace warpsim::host
