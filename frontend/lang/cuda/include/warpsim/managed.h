// clang has no managed variables for CUDA. Their host copies are gathered in one section,
// and the runtime makes each of those the variable's only storage.
#pragma once

#include "../cuda_runtime_api.h"

#ifdef __CUDA_ARCH__
#define __managed__ __device__
#else
#define __managed__ __device__ __attribute__((section("warpsim_managed")))

extern "C" char __start_warpsim_managed[] __attribute__((weak)), __stop_warpsim_managed[] __attribute__((weak));

// The priority puts it before clang's registration of the variables.
__attribute__((constructor(101))) static void __warpsim_announce_managed() {
  __warpsimRegisterManagedSection(__start_warpsim_managed, __stop_warpsim_managed);
}
#endif
