// The C library on the device, and threadIdx and its kin. clang ships the math functions and most intrinsics
// as wrappers of libdevice; this includes them in the order that they need.
#pragma once

#include "../vector_types.h"

#define CUDA_VERSION CUDART_VERSION

// The device's overloads must be declared before <cmath> makes the host's constexpr.
#include <__clang_cuda_math_forward_declares.h>

#include <assert.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <limits>

// The simulator supplies these. clang turns printf into vprintf.
extern "C" {
__device__ int printf(const char* format, ...);
__device__ void* malloc(size_t bytes) noexcept;
__device__ void free(void* pointer) noexcept;
__device__ void __assertfail(const char* text, const char* file, unsigned line, const char* function, size_t char_size);

static WARPSIM_DEVICE void __assert_fail(const char* text, const char* file, unsigned line, const char* function) {
  __assertfail(text, file, line, function, sizeof(char));
}
}

// This makes clang's wrappers take their callers' lines, as ours do. Its <new> defines the device's new and delete.
#pragma push_macro("__device__")
#undef __device__
#define __device__ __attribute__((device, nodebug))
// clang-format off
#include <__clang_cuda_builtin_vars.h>
#include <__clang_cuda_libdevice_declares.h>
#include "libdevice.h"
#include <__clang_cuda_device_functions.h>
#include <__clang_cuda_math.h>
#include <__clang_cuda_cmath.h>
#include <__clang_cuda_complex_builtins.h>
#include <new>
// clang-format on
#pragma pop_macro("__device__")

#define WARPSIM_CONVERSIONS(variable)                                                       \
  WARPSIM_DEVICE __cuda_builtin_##variable##_t::operator dim3() const { return {x, y, z}; } \
  WARPSIM_DEVICE __cuda_builtin_##variable##_t::operator uint3() const { return {x, y, z}; }
WARPSIM_CONVERSIONS(threadIdx)
WARPSIM_CONVERSIONS(blockIdx)
WARPSIM_CONVERSIONS(blockDim)
WARPSIM_CONVERSIONS(gridDim)
#undef WARPSIM_CONVERSIONS

namespace std {
using ::free;
using ::malloc;
using ::memcpy;
using ::memset;
using ::printf;
}  // namespace std
