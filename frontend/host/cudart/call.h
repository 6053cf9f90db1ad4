#pragma once

#include <cuda_runtime_api.h>

#include "frontend/host/call.h"

/// For the functions that only compilers and other versions of the runtime call, and so no header declares.
#define WARPSIM_EXPORT extern "C" [[gnu::visibility("default")]]

/// The same function under a second name. Work is done in the order of the calls, so that serves for the forms that
/// use a per-thread default stream.
#define WARPSIM_ALIAS(function, suffix) WARPSIM_EXPORT [[gnu::alias(#function)]] decltype(function) function##suffix

namespace warpsim::cudart {

cudaError_t code_of(host::Error error);

/// host::enter for the runtime API, which also keeps each thread's last error.
cudaError_t api_call(const host::Work& work, const char* name = __builtin_FUNCTION());
/// For a call that still works after a launch has failed.
cudaError_t api_query(const host::Work& work, const char* name = __builtin_FUNCTION());

}  // namespace warpsim::cudart
