#include "frontend/host/libraries/random/status.h"

namespace warpsim::libraries::random {
namespace {

std::pair<curandStatus_t, const char*> status_of(Error error) {
#define WARPSIM_STATUS(name) \
  { CURAND_STATUS_##name, "CURAND_STATUS_" #name }
  // clang-format off
  switch (error) {
    case Error::none: return WARPSIM_STATUS(SUCCESS);
    case Error::invalid_handle: return WARPSIM_STATUS(NOT_INITIALIZED);
    case Error::out_of_memory: return WARPSIM_STATUS(ALLOCATION_FAILED);
    case Error::invalid_value: return WARPSIM_STATUS(OUT_OF_RANGE);
    case wrong_type: return WARPSIM_STATUS(TYPE_ERROR);
    case wrong_length: return WARPSIM_STATUS(LENGTH_NOT_MULTIPLE);
    default: return WARPSIM_STATUS(PREEXISTING_FAILURE);
  }
    // clang-format on
#undef WARPSIM_STATUS
}

}  // namespace

curandStatus_t random_call(const host::ContextWork& work, const char* name) {
  return status_of(enter({name, [](Error error) { return status_of(error).second; }}, work)).first;
}

}  // namespace warpsim::libraries::random
