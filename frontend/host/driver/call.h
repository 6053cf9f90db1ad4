#pragma once

#include "frontend/host/cudart/call.h"
#include "frontend/host/cudart/forward.h"

// The driver API's own types. Programs take them from the toolkit's `cuda.h`; here only their layouts matter.
using CUresult = int;
using CUdevice = int;
using CUdeviceptr = void*;
using CUcontext = const void*;

namespace warpsim::driver {

/// Null for a number that is no error of the driver's.
const char* error_name(CUresult result);

// As cudart::api_call and cudart::api_query.
CUresult driver_call(const host::ContextWork& work, const char* name = __builtin_FUNCTION());
CUresult driver_query(const host::Work& work, const char* name = __builtin_FUNCTION());

/// Makes calls of the runtime's functions count as the driver's, for as long as it lives.
class AsDriver : public cudart::Alias {
 public:
  explicit AsDriver(const char* name = __builtin_FUNCTION());
};

/// A live context by its handle.
host::Context& context_of(host::Process& process, CUcontext handle);

}  // namespace warpsim::driver

/// A function of the driver's that takes the arguments of one of the runtime's, and does the same.
#define WARPSIM_TWIN(name, function, count) \
  WARPSIM_FORWARD(name, function, count, const warpsim::driver::AsDriver alias)
