#pragma once

#include <curand.h>

#include "frontend/host/libraries/call.h"

namespace warpsim::libraries::random {

/// The nearest that the host layer has to two of cuRAND's statuses.
constexpr Error wrong_type = Error::not_supported, wrong_length = Error::invalid_pitch;

/// host::enter for cuRAND.
curandStatus_t random_call(const host::ContextWork& work, const char* name = __builtin_FUNCTION());

}  // namespace warpsim::libraries::random
